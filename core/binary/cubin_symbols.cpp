#include "core/binary/cubin_symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

Symbol::Kind kindOf(const CubinFile& cubin, const CubinSymbol& symbol, std::string_view userBank)
{
    using Kind = Symbol::Kind;
    if (symbol.section == 0)
        return symbol.isVariable() && symbol.isShared() ? Kind::DynamicShared : Kind::Undefined;
    if (symbol.isFunction())
        return symbol.isKernel() ? Kind::Kernel : Kind::Function;
    if (!symbol.isVariable())
        return Kind::Undefined;

    const std::string_view section = cubin.sections()[symbol.section].name;
    if (section == userBank)
        return Kind::Constant;
    if (section == ".nv.global.init")
        return Kind::Initialised;
    if (section == ".nv.global")
        return Kind::Zeroed;
    if (section == ".nv_debug.shared" ||
        (section.starts_with(".nv.shared.") && !section.starts_with(".nv.shared.reserved.")))
        return symbol.entry.st_size == 0 ? Kind::DynamicShared : Kind::Shared;
    return Kind::Undefined;
}

Symbol symbolOf(const CubinFile& cubin, const CubinSymbol& source, std::string_view userBank)
{
    const int binding = ELF64_ST_BIND(source.entry.st_info);
    Symbol symbol{.name = std::string(source.name),
                  .kind = kindOf(cubin, source, userBank),
                  .binding =
                      binding == STB_LOCAL ? Binding::Local : (binding == STB_WEAK ? Binding::Weak : Binding::Global),
                  .managed = source.isManaged(),
                  .size = std::min(source.entry.st_size, cubin.sections()[source.section].header.sh_size)};
    // Until the link gives a shared variable its offset, its value is its alignment.
    if (cubin.relocatable() && (symbol.kind == Symbol::Kind::Shared || symbol.kind == Symbol::Kind::DynamicShared))
        symbol.alignment = std::uint32_t(source.entry.st_value);
    return symbol;
}

/// .nv.callgraph is pairs of numbers, in lists that each start with a pair (0, -n).
void readCalls(const CubinFile& cubin, SymbolGraph& graph)
{
    enum List { Calls = -1, CallsIndirectly = -3, TakesAddress = -4 };
    const ElfSection* section = cubin.section(".nv.callgraph");
    const ByteView pairs = section != nullptr ? cubin.contents(*section) : ByteView();
    int list = 0;
    for (Bytes offset = 0; offset + 8 <= pairs.size(); offset += 8) {
        const auto from = pairs.at<SymbolIndex>(offset);
        const auto to = pairs.at<SymbolIndex>(offset + 4);
        if (from == 0)
            list = int(to);
        else if (from < graph.size() && list == CallsIndirectly)
            graph[from].callsIndirectly = true;
        else if (from < graph.size() && to < graph.size() && (list == Calls || list == TakesAddress))
            (list == Calls ? graph[from].calls : graph[from].refers).push_back(to);
    }
}

/// Gives each relocation in a section to the function or variable that it patches.
void readUses(const CubinFile& cubin, const ElfSection& section, SymbolGraph& graph)
{
    const std::vector<Relocation> relocations = cubin.relocationsOf(section);
    if (relocations.empty())
        return;
    std::map<Bytes, std::size_t> byOffset;
    for (const std::size_t index : cubin.symbolsIn(section))
        if (graph[index].kind != Symbol::Kind::Undefined && !graph[index].name.starts_with("$_Z"))
            byOffset.emplace(cubin.symbols()[index].entry.st_value, index);

    for (const Relocation& relocation : relocations) {
        const auto after = byOffset.upper_bound(relocation.offset);
        if (after == byOffset.begin())
            continue;
        Symbol& user = graph[std::prev(after)->second];
        // Between functions, the call graph tells a call from a taken address or a return address.
        if (!user.isCode() || !cubin.symbols()[relocation.symbol].isFunction())
            user.refers.push_back(SymbolIndex(relocation.symbol));
    }
}

} // namespace

SymbolGraph readSymbolGraph(const CubinFile& cubin)
{
    const std::string userBank = ".nv.constant" + std::to_string(userBankNumber(cubin.arch()));
    SymbolGraph graph;
    graph.reserve(cubin.symbols().size());
    for (const CubinSymbol& symbol : cubin.symbols())
        graph.push_back(symbolOf(cubin, symbol, userBank));
    for (SymbolIndex kernel = 0; kernel < graph.size(); ++kernel) {
        const ElfSection* own =
            graph[kernel].kind == Symbol::Kind::Kernel ? cubin.section(".nv.shared.", graph[kernel].name) : nullptr;
        if (own != nullptr)
            for (const std::size_t variable : cubin.symbolsIn(*own))
                graph[variable].owner = kernel;
    }
    readCalls(cubin, graph);
    for (const ElfSection& section : cubin.sections())
        if ((section.header.sh_flags & SHF_ALLOC) != 0)
            readUses(cubin, section, graph);
    for (Symbol& symbol : graph) {
        std::ranges::sort(symbol.refers);
        symbol.refers.erase(std::unique(symbol.refers.begin(), symbol.refers.end()), symbol.refers.end());
    }
    return graph;
}

} // namespace cuatlas
