#include "core/binary/machine_code.h"

#include "core/model/recursion.h"

#include <algorithm>

namespace cuatlas {
namespace {

constexpr Bytes instructionSize = 16;

/// Where a CALL.REL at `address` goes. `word` is the low half of the instruction.
std::optional<Bytes> callTarget(std::uint64_t word, Bytes address, Arch arch)
{
    constexpr std::uint64_t relativeCall = 0x944;
    if ((word & 0xFFF) != relativeCall)
        return std::nullopt;
    // In units of 4 bytes from the next instruction: bits 34 and up, and from sm_90 on bits 16 to 23 below those.
    std::int64_t distance = std::int64_t(word) >> 34;
    if (arch.number >= 90)
        distance = distance * 256 + std::int64_t((word >> 16) & 0xFF);
    return address + instructionSize + Bytes(distance * 4);
}

} // namespace

bool calleesRecurse(const CubinFile& cubin, const ElfSection& text, Arch arch)
{
    std::map<Bytes, SymbolIndex> calleeAt;
    for (const std::size_t index : cubin.symbolsIn(text))
        if (const CubinSymbol& symbol = cubin.symbols()[index]; symbol.isFunction() && symbol.entry.st_value > 0)
            calleeAt.try_emplace(symbol.entry.st_value, SymbolIndex(calleeAt.size()));
    if (calleeAt.empty() || arch.number < 70)
        return false;

    const ByteView code = cubin.contents(text);
    SymbolGraph graph(calleeAt.size());
    for (Bytes address = calleeAt.begin()->first; address < code.size(); address += instructionSize) {
        const std::optional<Bytes> target = callTarget(code.at<std::uint64_t>(address), address, arch);
        if (const auto callee = target ? calleeAt.find(*target) : calleeAt.end(); callee != calleeAt.end())
            graph[std::prev(calleeAt.upper_bound(address))->second].calls.push_back(callee->second);
    }
    const Recursion recursion(graph);
    return std::ranges::any_of(calleeAt, [&](const auto& callee) { return recursion.isReachedFrom(callee.second); });
}

} // namespace cuatlas
