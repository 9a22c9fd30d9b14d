#include "core/binary/cubin.h"

#include "core/binary/cubin_functions.h"
#include "core/binary/cubin_regions.h"
#include "core/binary/cubin_symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

Bytes alignmentOf(const CubinFile& file, const std::string& name)
{
    const ElfSection* section = file.section(name);
    return section != nullptr ? std::clamp<Bytes>(section->header.sh_addralign, 1, Bytes(1) << 32) : 1;
}

std::string embeddedPtx(const CubinFile& file)
{
    const ElfSection* section = file.section(".nv_debug_ptx_txt");
    if (section == nullptr)
        return {};
    std::string text(file.contents(*section).read(0, section->header.sh_size));
    std::ranges::replace(text, '\0', '\n');
    return text;
}

} // namespace

Cubin readCubin(std::string_view bytes, std::optional<Arch> arch)
{
    const CubinFile file(bytes);
    Cubin cubin{.virtualArch = file.virtualArch(),
                .embeddedPtx = embeddedPtx(file),
                .hasDebugInfo = file.section(".debug_info") != nullptr};
    Module& module = cubin.code.module;
    module.arch = arch.value_or(file.arch());
    module.relocatable = file.relocatable();
    module.regions = readModuleRegions(file, *module.arch);

    // Only these two kinds of cubin have uses that say anything about a kernel's resources.
    SymbolGraph graph;
    if (file.relocatable() || file.section(".nv_debug.shared") != nullptr)
        graph = readSymbolGraph(file);
    readFunctions(file, graph, module);

    if (file.relocatable()) {
        cubin.code.symbols = std::move(graph);
        cubin.code.debug = cubin.hasDebugInfo;
        cubin.code.constantAlignment = alignmentOf(file, ".nv.constant" + std::to_string(userBankNumber(module.arch)));
        cubin.code.initialisedAlignment = alignmentOf(file, ".nv.global.init");
        cubin.code.zeroedAlignment = alignmentOf(file, ".nv.global");
    }
    return cubin;
}

} // namespace cuatlas
