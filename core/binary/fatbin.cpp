#include "core/binary/fatbin.h"

#include "core/binary/unpacker.h"
#include "core/model/region.h"

#include <elf.h>

#include <utility>

namespace cuatlas {
namespace {

constexpr std::uint32_t fatbinMagic = 0xBA55ED50;

struct ContainerHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t headerSize;
    std::uint64_t entryBytes;
};

struct EntryHeader {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t headerSize;
    std::uint64_t paddedSize;
    std::uint32_t packedSize;
    /// Of a pair: the options' offset and length.
    std::uint32_t optionsOffset;
    std::uint16_t minor;
    std::uint16_t major;
    std::uint32_t sm;
    std::uint32_t sourceOffset;
    std::uint32_t sourceLength;
    std::uint64_t flags;
    std::uint64_t reserved;
    std::uint64_t unpackedSize;
};
static_assert(sizeof(ContainerHeader) == 16 && sizeof(EntryHeader) == 64);

enum EntryKind : std::uint16_t { PtxEntry = 1, CubinEntry = 2, LtoIrEntry = 8 };

enum EntryFlag : std::uint64_t {
    Linux64Bit = 0x11,
    PackedLz4 = 0x2000,
    PackedZstd = 0x8000,
    Obfuscated = 0x10000,
    SuffixA = 0x100000,
    SuffixF = 0x200000,
};

FatbinEntry::Kind kindOf(const EntryHeader& header)
{
    if (header.kind == LtoIrEntry)
        return FatbinEntry::Kind::LtoIr;
    if ((header.flags & Obfuscated) != 0 || (header.kind != PtxEntry && header.kind != CubinEntry))
        return FatbinEntry::Kind::Other;
    return header.kind == PtxEntry ? FatbinEntry::Kind::Ptx : FatbinEntry::Kind::Cubin;
}

FatbinEntry readEntry(const FileSlice& whole, const EntryHeader& header)
{
    const auto has = [&](EntryFlag flag) { return (header.flags & flag) != 0; };
    const bool packed = has(PackedLz4) || has(PackedZstd);
    FatbinEntry entry{.payload = whole.slice(header.headerSize, packed ? header.packedSize : header.paddedSize),
                      .kind = kindOf(header),
                      .arch = Arch{int(header.sm & 0xFFFF), has(SuffixA) ? 'a' : (has(SuffixF) ? 'f' : '\0')},
                      .unpackedSize = header.unpackedSize,
                      .footprint = whole.size()};
    if (packed)
        entry.packing = has(PackedZstd) ? FatbinEntry::Packing::Zstd : FatbinEntry::Packing::Lz4;
    if (header.sourceLength != 0)
        entry.source = whole.read(header.sourceOffset, header.sourceLength);
    if (entry.kind == FatbinEntry::Kind::Ptx && header.optionsOffset != 0) {
        const std::string pair = whole.read(header.optionsOffset, 8);
        entry.options = whole.read(ByteView(pair).at<std::uint32_t>(0), ByteView(pair).at<std::uint32_t>(4));
    }
    return entry;
}

template <typename T>
std::string bytesOf(const T& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace

std::string FatbinEntry::unpack() const
{
    return std::string(Unpacker().unpack(*this));
}

std::vector<FatbinEntry> readFatbinEntries(const FileSlice& bytes)
{
    std::vector<FatbinEntry> entries;
    for (Bytes offset = 0; offset < bytes.size();) {
        const auto header = ByteView(bytes.read(offset, sizeof(EntryHeader))).at<EntryHeader>(0);
        if (header.headerSize < sizeof header || header.paddedSize > bytes.size())
            throw InputError("truncated or damaged: a fatbin entry has an impossible size");
        const FileSlice whole = bytes.slice(offset, header.headerSize + header.paddedSize);
        requireAtMost(entries.size() + 1, mostEntries, "cubins and PTX texts in one file");
        entries.push_back(readEntry(whole, header));
        offset += whole.size();
    }
    return entries;
}

bool isFatbin(std::string_view head)
{
    return head.starts_with(bytesOf(fatbinMagic));
}

std::vector<FatbinContainer> readFatbins(const FileSlice& bytes)
{
    constexpr Bytes alignment = 8;
    std::vector<FatbinContainer> containers;
    std::size_t entries = 0;
    Bytes counted = 0;
    for (Bytes offset = 0; offset < bytes.size();) {
        // The linker pads between containers with zeros.
        const std::string ahead = bytes.read(offset, std::min<Bytes>(bytes.size() - offset, 1024));
        if (const Bytes zeros = std::min(ahead.find_first_not_of('\0'), ahead.size()); zeros > 0) {
            offset += zeros;
            continue;
        }
        const auto header = ByteView(ahead).at<ContainerHeader>(0);
        if (header.magic != fatbinMagic || header.headerSize < sizeof header)
            throw InputError("damaged: a fatbin container has no valid header");
        containers.push_back({offset, readFatbinEntries(bytes.slice(offset + header.headerSize, header.entryBytes))});
        entries += std::max<std::size_t>(containers.back().entries.size(), 1);
        requireAtMost(entries, mostEntries, "cubins and PTX texts in one file");
        offset = alignUp(offset + header.headerSize + header.entryBytes, alignment);
        if (std::vector<FatbinEntry>& last = containers.back().entries; !last.empty()) {
            const Bytes end = std::min(offset, bytes.size());
            last.front().footprint += end - std::exchange(counted, end) - header.entryBytes;
        }
    }
    for (auto container = containers.rbegin(); container != containers.rend(); ++container)
        if (!container->entries.empty())
            container->entries.back().footprint += bytes.size() - std::exchange(counted, bytes.size());
    return containers;
}

std::string wrapInFatbin(std::string_view cubin, Arch arch)
{
    std::string payload(cubin);
    payload.resize(alignUp(payload.size(), 8));
    const std::uint64_t suffix = arch.suffix == 'a' ? SuffixA : (arch.suffix == 'f' ? SuffixF : std::uint64_t(0));
    const EntryHeader entry{.kind = CubinEntry,
                            .version = 0x0101,
                            .headerSize = sizeof(EntryHeader),
                            .paddedSize = payload.size(),
                            .minor = ByteView(cubin).at<std::uint8_t>(EI_ABIVERSION),
                            .major = 1,
                            .sm = std::uint32_t(arch.number),
                            .flags = Linux64Bit | suffix};
    const ContainerHeader container{fatbinMagic, 1, sizeof(ContainerHeader), sizeof entry + payload.size()};
    return bytesOf(container) + bytesOf(entry) + payload;
}

} // namespace cuatlas
