#pragma once

#include "core/binary/file_slice.h"

#include <map>
#include <optional>
#include <vector>

namespace cuatlas {

struct HostFrame {
    std::string_view file;
    /// As the file's symbols have it.
    std::uint64_t address = 0;
};

/// Names host code by the symbols of its files.
class HostFunctions {
public:
    /// The function that wanted the memory, and a few of its callers. Those of CUDA and of allocators only pass the
    /// wish on, and are left out. Code without symbols has the name of its file.
    std::vector<std::string> chainOf(const std::vector<HostFrame>& frames);

private:
    struct Symbol {
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        std::uint32_t name = 0;
    };
    struct Table {
        std::vector<Symbol> symbols;
        std::optional<FileSlice> names;
    };

    static Table tableOf(const std::string& path);
    /// Empty where it is not known.
    std::string symbolAt(const HostFrame& frame);

    std::map<std::string, Table, std::less<>> m_tables;
};

} // namespace cuatlas
