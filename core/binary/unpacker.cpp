#include "core/binary/unpacker.h"

#include "core/base/limits.h"
#include "core/model/region.h"

#include <lz4.h>
#include <sys/mman.h>
#include <zstd.h>

namespace cuatlas {

Unpacker::Pages::~Pages()
{
    if (m_start != nullptr)
        munmap(m_start, m_size);
}

char* Unpacker::Pages::hold(Bytes size)
{
    constexpr Bytes hugePage = Bytes(2) << 20;
    const Bytes wanted = alignUp(size + 1, size > hugePage ? hugePage : hugePage / 8);
    // Not at once, since a large PTX text often follows a smaller cubin.
    constexpr int patience = 16;
    m_smallUses = m_size > 2 * std::max(wanted, hugePage) ? m_smallUses + 1 : 0;
    if (wanted > m_size || m_smallUses > patience) {
        void* start = m_start == nullptr
                          ? mmap(nullptr, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                          : mremap(m_start, m_size, wanted, MREMAP_MAYMOVE);
        if (start == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
            throw std::bad_alloc();
        m_start = start;
        m_size = wanted;
        madvise(m_start, m_size, MADV_HUGEPAGE);
    }
    return static_cast<char*>(m_start);
}

ZSTD_DCtx* Unpacker::zstd()
{
    if (!m_zstd)
        m_zstd.reset(ZSTD_createDCtx(), &ZSTD_freeDCtx);
    if (!m_zstd)
        throw std::bad_alloc();
    return m_zstd.get();
}

std::string_view Unpacker::unpack(const FatbinEntry& entry)
{
    const Bytes size = entry.size();
    const Bytes packedSize = entry.payload.size();
    requireAtMost(std::max(size, packedSize), largestEntry - 1, "bytes in one cubin or PTX text");
    char* const bytes = m_unpacked.hold(size);
    if (entry.packing == FatbinEntry::Packing::None) {
        entry.payload.readInto(bytes, 0, size);
    } else {
        char* const packed = m_packed.hold(packedSize);
        entry.payload.readInto(packed, 0, packedSize);
        const bool whole = entry.packing == FatbinEntry::Packing::Lz4
                               ? LZ4_decompress_safe(packed, bytes, int(packedSize), int(size)) == int(size)
                               : ZSTD_decompressDCtx(zstd(), bytes, size, packed, packedSize) == size;
        if (!whole)
            throw InputError("damaged: a compressed entry does not unpack");
    }
    const std::string_view all(bytes, size);
    return entry.kind == FatbinEntry::Kind::Ptx ? all.substr(0, all.find('\0')) : all;
}

std::string_view Unpacker::head(const FatbinEntry& entry, Bytes length)
{
    ZSTD_outBuffer out{m_unpacked.hold(length), length, 0};
    // It asks for a header or a block at a time, and so unpacks no more than it must.
    Bytes asked = ZSTD_initDStream(zstd());
    for (Bytes offset = 0; out.pos < length && asked > 0 && asked <= entry.payload.size() - offset;) {
        char* const packed = m_packed.hold(asked);
        entry.payload.readInto(packed, offset, asked);
        ZSTD_inBuffer in{packed, asked, 0};
        offset += asked;
        asked = ZSTD_decompressStream(zstd(), &out, &in);
    }
    return {static_cast<const char*>(out.dst), out.pos};
}

} // namespace cuatlas
