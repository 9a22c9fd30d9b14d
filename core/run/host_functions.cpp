#include "core/run/host_functions.h"

#include "core/base/text.h"
#include "core/binary/elf.h"
#include "core/model/symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

/// The entry points of CUDA's runtime, which may be linked into the program.
bool isCudaCall(std::string_view name)
{
    return isOneOf(name.substr(0, name.find("_ptsz")),
                   {"cudaMalloc", "cudaMallocManaged", "cudaMallocPitch", "cudaMalloc3D", "cudaMallocAsync",
                    "cudaMallocFromPoolAsync", "cudaMallocArray", "cudaMalloc3DArray", "cudaMallocMipmappedArray"}) ||
           startsWithAny(name, {"libcudart_static_", "cudart::", "__cudart"});
}

/// Containers, caching allocators, and PyTorch's way from an operator to an empty tensor.
bool isAllocator(std::string_view name)
{
    return startsWithAny(
               name, {"std::", "thrust::", "rmm::", "cuda::", "c10::", "at::detail::", "at::_ops::", "at::create_out",
                      "cupy.cuda.memory.", "cupy_backends.cuda.api.runtime.", "at::native::empty", "at::empty",
                      "at::TensorIterator", "at::native::resize", "torch::autograd::VariableType"}) ||
           contains(name, "wrapper_CUDA") || (name.starts_with("at::") && contains(name, "::set_output"));
}

/// "cupy.cuda.memory.alloc", from "__pyx_f_4cupy_4cuda_6memory_alloc". Each scope has its length before it.
std::string cythonName(std::string_view symbol)
{
    std::string name;
    std::string_view rest = after(after(symbol, "__pyx_"), "_");
    for (;;) {
        const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
        const std::size_t length = parseNumber(rest.substr(0, digits)).value_or(0);
        rest.remove_prefix(digits);
        // The number before the function's own name only tells it from others.
        if (length == 0 || length + 1 >= rest.size() || rest[length] != '_' || rest.starts_with("__"))
            return name.append(rest);
        name.append(rest.substr(0, length)) += '.';
        rest.remove_prefix(length + 1);
    }
}

/// Without template arguments, so that instances count together.
std::string plainName(const std::string& symbol)
{
    std::string name;
    // The compiler's copies of a function have an ending such as ".isra.0".
    for (const std::string& part : nameParts(std::string_view(symbol).substr(0, symbol.find('.'))))
        name.append(name.empty() ? "" : "::")
            .append(part, 0, part.starts_with("operator") ? part.size() : part.find('<'));
    return name.starts_with("__pyx_") ? cythonName(name) : name;
}

} // namespace

HostFunctions::Table HostFunctions::tableOf(const std::string& path)
try {
    const FileSlice file(path);
    const ElfLayout layout = readElfLayout(file);
    const ElfSection* section = layout.find(".symtab") != nullptr ? layout.find(".symtab") : layout.find(".dynsym");
    if (section == nullptr)
        return {};
    const Elf64_Shdr& names = layout.at(section->header.sh_link).header;
    Table table{.names = file.slice(names.sh_offset, names.sh_size)};
    const std::string bytes = file.read(section->header.sh_offset, section->header.sh_size);
    for (Bytes at = 0; at + sizeof(Elf64_Sym) <= bytes.size(); at += sizeof(Elf64_Sym))
        if (const auto symbol = ByteView(bytes).at<Elf64_Sym>(at);
            ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
            table.symbols.push_back({symbol.st_value, symbol.st_size, symbol.st_name});
    std::ranges::sort(table.symbols, {}, &Symbol::address);
    return table;
} catch (const InputError&) {
    // Such as a library that the program compiled, loaded and deleted.
    return {};
}

std::string HostFunctions::symbolAt(const HostFrame& frame)
try {
    auto known = m_tables.find(frame.file);
    if (known == m_tables.end())
        known = m_tables.emplace(frame.file, tableOf(std::string(frame.file))).first;
    const Table& table = known->second;
    const auto next = std::ranges::upper_bound(table.symbols, frame.address, {}, &Symbol::address);
    if (next == table.symbols.begin() || frame.address - next[-1].address >= next[-1].size)
        return {};
    const Bytes start = std::min<Bytes>(next[-1].name, table.names->size());
    const std::string name = table.names->read(start, std::min<Bytes>(table.names->size() - start, 4096));
    return name.substr(0, name.find('\0'));
} catch (const InputError&) {
    return {};
}

std::vector<std::string> HostFunctions::chainOf(const std::vector<HostFrame>& frames)
{
    constexpr std::size_t longestChain = 5;
    std::vector<std::string> names;
    for (const HostFrame& frame : frames) {
        const std::string symbol = symbolAt(frame);
        names.push_back(symbol.empty() ? "" : plainName(symbol));
        if (isCudaCall(names.back()))
            names.assign(names.size(), {});
    }
    const auto isTelling = [](const std::string& name) {
        return !name.empty() && !isAllocator(name) &&
               !startsWithAny(name, {"__libc_", "_start", "start_thread", "__Pyx_", "_Py", "PyObject_", "PyEval_",
                                     "PyVectorcall_"});
    };
    std::vector<std::string> chain;
    for (const std::string& name : names)
        if (isTelling(name) && chain.size() < longestChain && (chain.empty() || chain.back() != name))
            chain.push_back(name);
    if (!chain.empty() || frames.empty())
        return chain;
    const auto first = std::ranges::find_if(names, [](const std::string& name) { return isAllocator(name); });
    const std::string_view file = frames.front().file;
    return {first != names.end() ? *first : "code in " + std::string(file.substr(file.rfind('/') + 1))};
}

} // namespace cuatlas
