#include "core/binary/data_sections.h"

#include "core/binary/host_object.h"
#include "core/binary/scan.h"
#include "core/binary/work_limit.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

constexpr std::size_t longestShownSection = 64;

struct DataSection {
    std::string_view name;
    FileSlice bytes;
    std::vector<FatbinContainer> found;
    std::optional<Unread> fault;
};

/// Code and the tables of the host's own tools hold no device code, and are most of a large library.
bool mayHoldDeviceCode(const ElfSection& section)
{
    const Elf64_Shdr& header = section.header;
    return header.sh_type == SHT_PROGBITS && (header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
           section.name != linkedCodeSection && section.name != relocatableCodeSection &&
           !section.name.starts_with(".eh_frame") && !section.name.starts_with(".gcc_except_table");
}

Unread stoppedScan(const InputError& error)
{
    return {{}, fmt::format("the scan of its data stopped: {}", error.what()), Unread::Cause::Skipped};
}

} // namespace

DeviceCode scanDataSections(const FileSlice& file, const ElfLayout& layout, const std::stop_token& stop)
{
    DeviceCode code;
    std::vector<DataSection> sections;
    if (layout.sections.empty())
        sections.push_back({"data", file});
    try {
        WorkLimit work(file.size());
        for (const ElfSection& section : layout.sections) {
            if (!mayHoldDeviceCode(section))
                continue;
            FileSlice bytes = file.slice(section.header.sh_offset, section.header.sh_size);
            work.spend(8 * bytes.size());
            sections.push_back({section.name, std::move(bytes)});
        }
    } catch (const InputError& error) {
        code.unread = {stoppedScan(error)};
    }
    file.forEachPart(sections.size(), [&](std::size_t part) {
        try {
            sections[part].found = scanForDeviceCode(sections[part].bytes, stop);
        } catch (const InputError& error) {
            sections[part].fault = stoppedScan(error);
        }
    });
    for (DataSection& section : sections) {
        if (section.fault)
            code.unread = {*section.fault};
        const std::string_view name = section.name.substr(0, longestShownSection);
        std::size_t number = 0;
        for (FatbinContainer& found : section.found)
            code.units.push_back({.suffix = fmt::format(": {} #{}", name, ++number),
                                  .entries = std::move(found.entries),
                                  .foundByScan = true});
    }
    return code;
}

} // namespace cuatlas
