#pragma once

#include "core/binary/fatbin.h"

struct ZSTD_DCtx_s; // NOLINT(bugprone-reserved-identifier)

namespace cuatlas {

/// Unpacks one entry after another into the same memory, since getting fresh pages costs as much as filling them.
/// What it returns is valid until its next call. Throws InputError.
class Unpacker {
public:
    /// A PTX text comes without the NULs that follow it, which ptxas would refuse.
    std::string_view unpack(const FatbinEntry& entry);
    /// The first `length` bytes of a zstd entry, or fewer where it is shorter or damaged.
    std::string_view head(const FatbinEntry& entry, Bytes length);

private:
    /// Memory that is not cleared for each use, and goes back to the system when it shrinks.
    class Pages {
    public:
        Pages() = default;
        ~Pages();
        Pages(const Pages&) = delete;
        Pages& operator=(const Pages&) = delete;

        char* hold(Bytes size);

    private:
        void* m_start = nullptr;
        Bytes m_size = 0;
        int m_smallUses = 0;
    };

    ZSTD_DCtx_s* zstd();

    Pages m_packed;
    Pages m_unpacked;
    std::shared_ptr<ZSTD_DCtx_s> m_zstd;
};

} // namespace cuatlas
