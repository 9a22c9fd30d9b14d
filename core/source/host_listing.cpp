#include "core/source/host_listing.h"

#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace cuatlas {
namespace {

/// Without each "[file:line:column] ", which stand before statements and before operands.
std::string withoutPlaces(std::string_view text)
{
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool startsWord =
            text[at] == '[' && (at == 0 || text[at - 1] == ' ' || text[at - 1] == '(' || text[at - 1] == '&');
        if (const std::size_t end = startsWord ? text.find("] ", at) : std::string_view::npos;
            end != std::string_view::npos)
            at = end + 1;
        else
            plain += text[at];
    }
    return plain;
}

void readPlace(std::string_view place, HostCall& call)
{
    place = place.substr(0, place.rfind(" discrim "));
    place = place.substr(0, place.rfind(':'));
    call.file = place.substr(0, place.rfind(':'));
    call.line = int(parseNumber(place.substr(place.rfind(':') + 1)).value_or(0));
}

void readStatement(std::string_view line, HostFunction& function, HostBlock& block)
{
    HostCall call;
    while (line.starts_with('[') && contains(line, "] ")) {
        readPlace(after(line, "[", "] "), call);
        line = after(line, "] ");
    }
    if (line.starts_with("if (") || line.starts_with("switch (")) {
        block.condition = withoutPlaces(after(line, "("));
        return;
    }
    if (const std::size_t space = line.find(' '); line.substr(std::min(space, line.size())).starts_with(" = ")) {
        call.result = line.substr(0, space);
        line = after(line, " = ");
    }
    call.callee = line.substr(0, line.find(' '));
    if (!line.substr(call.callee.size()).starts_with(" (") || !contains(line, ");")) {
        const std::string plain = contains(line, "_Z") ? withoutPlaces(line) : "";
        for (const std::string_view word : split(plain, " &(),;<>"))
            if (word.starts_with("_Z"))
                function.stored.emplace_back(word);
        return;
    }
    const std::string arguments =
        withoutPlaces(line.substr(call.callee.size() + 2, line.rfind(");") - call.callee.size() - 2));
    for (const std::string_view argument : split(arguments, ","))
        call.arguments.emplace_back(trimmed(argument));
    block.calls.push_back(std::move(call));
}

void addNext(std::string_view text, HostBlock& block)
{
    block.returns |= trimmed(text) == "EXIT";
    if (const auto number = parseNumber(trimmed(text)))
        block.next.push_back(int(*number));
}

/// The blocks that `from` leads to, itself included, on ways that end at `barrier`.
std::set<int> reachedFrom(const HostFunction& function, int from, int barrier)
{
    std::set<int> reached{from};
    for (std::vector open{from}; !open.empty();) {
        const auto block = function.blocks.find(open.back());
        open.pop_back();
        if (block != function.blocks.end() && block->first != barrier)
            std::ranges::copy_if(block->second.next, std::back_inserter(open),
                                 [&](int next) { return reached.insert(next).second; });
    }
    return reached;
}

/// Such a block comes before another that leads back to it, on every way there.
bool startsLoop(const HostFunction& function, int number)
{
    const std::set<int> before = reachedFrom(function, function.blocks.begin()->first, number);
    return std::ranges::any_of(function.blocks, [&](const auto& other) {
        return !before.contains(other.first) && std::ranges::count(other.second.next, number) > 0;
    });
}

/// The function whose result the block tests; empty where it tests anything else.
std::string_view resultTestedIn(const HostFunction& function, const HostBlock& block)
{
    const std::string_view value = std::string_view(block.condition).substr(0, block.condition.find(' '));
    for (const auto& [number, other] : function.blocks)
        for (const HostCall& call : other.calls)
            if (call.result == value)
                return call.callee;
    return {};
}

/// Of a test that leads to an exit or a throw. Most are of memory, files and arguments, or lie in a library's
/// container.
bool mayBeOfLimit(const HostBlock& block, std::string_view tested)
{
    constexpr std::uint64_t fewestThreads = 31;
    constexpr std::uint64_t mostShared = 1 << 20;
    const std::uint64_t bound = parseNumber(after(after(block.condition, " "), " ", ")")).value_or(0);
    const bool isStandard = tested.starts_with("_ZSt") || tested.starts_with("_ZNSt") || tested.starts_with("_ZNKSt");
    return (bound >= fewestThreads && bound <= mostShared) ||
           (tested.starts_with("_Z") && !isStandard && !block.condition.ends_with(" 0B)"));
}

} // namespace

bool HostFunction::isGuarded(int block) const
{
    for (const int number : reachedFrom(*this, blocks.begin()->first, block)) {
        const auto branch = blocks.find(number);
        if (number == block || branch == blocks.end() || branch->second.condition.empty())
            continue;
        bool canArrive = false;
        bool canMiss = false;
        bool goesOnWithout = false;
        for (const int next : branch->second.next) {
            const std::set<int> reached = reachedFrom(*this, next, number);
            (reached.contains(block) ? canArrive : canMiss) = true;
            goesOnWithout |= !reached.contains(block) && std::ranges::any_of(reached, [&](int it) {
                return it == number || (blocks.contains(it) && blocks.at(it).returns);
            });
        }
        if (!canArrive || !canMiss || startsLoop(*this, number))
            continue;
        const std::string_view tested = resultTestedIn(*this, branch->second);
        const bool isStatus = tested.starts_with("cuda");
        // Trying the opt-in, and doing without where it fails, is a test of the GPU.
        if (goesOnWithout ? !isStatus || tested == "cudaFuncSetAttribute" : mayBeOfLimit(branch->second, tested))
            return true;
    }
    return false;
}

bool HostFunction::leadsTo(int from, int to) const
{
    return blocks.contains(from) && std::ranges::any_of(blocks.at(from).next, [&](int next) {
               return reachedFrom(*this, next, -1).contains(to);
           });
}

std::map<std::string_view, HostFunction> parseHostListing(std::string_view listing)
{
    std::map<std::string_view, HostFunction> functions;
    HostFunction* function = nullptr;
    HostBlock* block = nullptr;
    bool listsNext = false;
    for (const std::string_view line : linesOf(listing)) {
        if (line.starts_with(";; Function ")) {
            const std::string_view names = line.substr(0, line.find(", funcdef_no="));
            function = &functions[names.substr(names.rfind('(') + 1)];
            block = nullptr;
        } else if (function != nullptr && line.starts_with(";;   basic block ")) {
            block = &function->blocks[int(parseNumber(after(line, "block ", ",")).value_or(0))];
            listsNext = false;
        } else if (block != nullptr && line.starts_with(";;")) {
            listsNext |= line.starts_with(";;    succ:");
            if (listsNext)
                addNext(contains(line, ":") ? after(line, ":") : line.substr(2), *block);
        } else if (block != nullptr && line.starts_with("  ")) {
            readStatement(trimmed(line), *function, *block);
        }
    }
    return functions;
}

} // namespace cuatlas
