#pragma once

#include <elf.h>

#include <cstdint>
#include <string>
#include <vector>

// Binaries of a size or a shape that no compiler would write in the time that a test has.

namespace cuatlas::test {

struct SectionToWrite {
    std::string name;
    std::string contents;
    Elf64_Word type = SHT_PROGBITS;
    Elf64_Xword flags = SHF_ALLOC;
    Elf64_Word link = 0;
};

template <typename T>
std::string bytesOf(const T& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The sections get the indexes 1, 2 and so on. With EM_CUDA it is for sm_80.
std::string elfWith(Elf64_Half machine, std::vector<SectionToWrite> sections);

/// With 4-byte __device__ variables and kernels of these names.
std::string cubinWith(const std::vector<std::string>& variables, const std::vector<std::string>& kernels = {});

/// A container of one sm_80 cubin. With an `unpackedSize`, `payload` is a zstd frame.
std::string fatbinWith(std::string payload, std::uint64_t unpackedSize = 0);

/// A zstd frame that starts with `start` and goes on with zeros up to `size`.
std::string zstdFrame(const std::string& start, std::uint64_t size);

/// "prefix0", "prefix1" and so on.
std::vector<std::string> numbered(const std::string& prefix, std::size_t count);

} // namespace cuatlas::test
