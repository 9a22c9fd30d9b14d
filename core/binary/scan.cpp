#include "core/binary/scan.h"

#include "core/base/limits.h"
#include "core/binary/elf.h"
#include "core/binary/work_limit.h"

#include <zstd.h>

#include <array>

namespace cuatlas {
namespace {

using namespace std::string_view_literals;

/// With version 1 and a header of 16 bytes.
constexpr std::string_view containerStart = "\x50\xED\x55\xBA\x01\x00\x10\x00"sv;
constexpr std::string_view frameStart = "\x28\xB5\x2F\xFD"sv;
constexpr Bytes headerBytes = sizeof(Elf64_Ehdr);
constexpr std::size_t stride = 64;

/// Whether the first two bytes of one of the three stand at any of `stride` places. With no branch, it is compiled to
/// vector instructions.
bool mayStartIn(const char* text)
{
    unsigned char any = 0;
    for (std::size_t i = 0; i < stride; ++i) {
        const auto is = [&](std::string_view start) { return int(text[i] == start[0]) & int(text[i + 1] == start[1]); };
        any |= static_cast<unsigned char>(is(containerStart) | is(frameStart) | is(ELFMAG));
    }
    return any != 0;
}

bool hasBytesInCubin(const Elf64_Shdr& section)
{
    enum RelocatableType : Elf64_Word { Global = 0x70000007, Shared = 0x7000000A };
    const Elf64_Word type = section.sh_type;
    return type != SHT_NULL && type != SHT_NOBITS && type != Global && type != Shared;
}

class Scanner {
public:
    explicit Scanner(const FileSlice& bytes) : m_bytes(bytes), m_work(bytes.size()) {}

    std::vector<FatbinContainer> run(const std::stop_token& stop)
    {
        // What follows a find is often the next one, so reading starts small.
        constexpr Bytes leastRead = 1 << 10;
        constexpr Bytes mostRead = 128 << 10;
        std::string window(mostRead + stride + headerBytes, '\0');
        Bytes length = leastRead;
        for (Bytes offset = 0; offset < m_bytes.size() && !stop.stop_requested();) {
            const Bytes available = std::min(length + headerBytes, m_bytes.size() - offset);
            m_bytes.readInto(window.data(), offset, available);
            const std::optional<Bytes> end = searchIn({window.data(), available}, std::min(length, available), offset);
            offset = end.value_or(offset + length);
            length = end ? leastRead : std::min(length * 2, mostRead);
        }
        return std::move(m_found);
    }

private:
    /// Takes the first thing that starts in the first `length` bytes of `window`, and returns where it ends.
    std::optional<Bytes> searchIn(std::string_view window, Bytes length, Bytes offset)
    {
        for (Bytes block = 0; block < length; block += stride) {
            if (!mayStartIn(window.data() + block))
                continue;
            for (Bytes at = block; at < std::min(block + stride, length); ++at)
                if (const Bytes size = take(window.substr(at, headerBytes), offset + at))
                    return offset + at + size;
        }
        return std::nullopt;
    }

    /// The size of what starts with `head`; 0 where that is no device code.
    Bytes take(std::string_view head, Bytes offset)
    {
        if (head.size() < 16 || !(head.starts_with(containerStart) || head.starts_with(frameStart) || isCubin(head)))
            return 0;
        const FileSlice rest = m_bytes.slice(offset, m_bytes.size() - offset);
        FatbinContainer found{.offset = offset};
        Bytes size = 0;
        m_work.spend(headerBytes);
        if (head.starts_with(containerStart)) {
            size = takeContainer(rest, ByteView(head).at<std::uint64_t>(8), found);
        } else if (head.starts_with(frameStart)) {
            size = takeFrame(rest, head, found);
        } else if ((size = cubinSize(rest, ByteView(head).at<Elf64_Ehdr>(0))) > 0) {
            found.entries.push_back({.payload = rest.slice(0, size)});
        }
        if (size == 0)
            return 0;
        requireAtMost(m_entries += found.entries.size(), mostEntries, "cubins and PTX texts in one file");
        m_found.push_back(std::move(found));
        return size;
    }

    /// Its entries must end exactly where it does.
    Bytes takeContainer(const FileSlice& rest, Bytes entryBytes, FatbinContainer& found)
    {
        constexpr Bytes headerSize = 16;
        if (entryBytes == 0 || entryBytes > rest.size() - headerSize)
            return 0;
        m_work.spend(entryBytes);
        try {
            found.entries = readFatbinEntries(rest.slice(headerSize, entryBytes));
            return headerSize + entryBytes;
        } catch (const InputError&) {
            return 0;
        }
    }

    /// zstd measures only a frame that is all in memory, so the blocks are walked here, as RFC 8878 has them.
    Bytes takeFrame(const FileSlice& rest, std::string_view head, FatbinContainer& found)
    {
        const Bytes unpackedSize = ZSTD_getFrameContentSize(head.data(), head.size());
        if (unpackedSize < headerBytes || unpackedSize >= largestEntry)
            return 0;
        const unsigned flags = ByteView(head).at<std::uint8_t>(4);
        const bool oneSegment = (flags & 0x20) != 0;
        const std::array<Bytes, 4> sizeField{Bytes(oneSegment), 2, 4, 8};
        const std::array<Bytes, 4> dictionaryField{0, 1, 2, 4};
        Bytes size = 5 + Bytes(!oneSegment) + dictionaryField[flags & 3] + sizeField[flags >> 6];

        enum BlockType { OneByteRepeated = 1, Reserved = 3 };
        for (bool last = false; !last;) {
            if (size + 3 > rest.size())
                return 0;
            m_work.spend(headerBytes);
            const auto header = ByteView(rest.read(size, 3) + '\0').at<std::uint32_t>(0);
            const unsigned type = (header >> 1) & 3;
            last = (header & 1) != 0;
            if (type == Reserved || header >> 3 > ZSTD_BLOCKSIZE_MAX || (header >> 3 == 0 && !last))
                return 0;
            size += 3 + (type == OneByteRepeated ? 1 : header >> 3);
        }
        size += (flags & 0x04) != 0 ? 4 : 0;
        if (size > rest.size())
            return 0;
        found.entries.push_back(
            {.payload = rest.slice(0, size), .packing = FatbinEntry::Packing::Zstd, .unpackedSize = unpackedSize});
        return size;
    }

    /// A cubin ends with its tables of sections and segments, or, from an old toolkit, with its last section.
    Bytes cubinSize(const FileSlice& rest, const Elf64_Ehdr& header)
    {
        if (header.e_shentsize != sizeof(Elf64_Shdr) || header.e_shnum == 0 || header.e_shoff < headerBytes ||
            std::max(header.e_shoff, header.e_phoff) > rest.size())
            return 0;
        const Bytes tableSize = header.e_shnum * sizeof(Elf64_Shdr);
        Bytes size = std::max(header.e_shoff + tableSize, header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
        if (size > rest.size())
            return 0;
        m_work.spend(tableSize);
        const std::string table = rest.read(header.e_shoff, tableSize);
        for (Bytes offset = 0; offset < tableSize; offset += sizeof(Elf64_Shdr)) {
            const auto section = ByteView(table).at<Elf64_Shdr>(offset);
            if (!hasBytesInCubin(section))
                continue;
            if (section.sh_offset > rest.size() || section.sh_size > rest.size() - section.sh_offset)
                return 0;
            size = std::max(size, section.sh_offset + section.sh_size);
        }
        return size;
    }

    const FileSlice& m_bytes;
    WorkLimit m_work;
    std::vector<FatbinContainer> m_found;
    std::size_t m_entries = 0;
};

} // namespace

std::vector<FatbinContainer> scanForDeviceCode(const FileSlice& bytes, const std::stop_token& stop)
{
    return Scanner(bytes).run(stop);
}

} // namespace cuatlas
