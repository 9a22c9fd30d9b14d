#include "support/catch.h"

#include "core/model/reach.h"
#include "core/model/recursion.h"

#include <algorithm>
#include <array>
#include <random>
#include <set>

using namespace cuatlas;

namespace {

using Kind = Symbol::Kind;

SymbolGraph randomGraph(std::mt19937& random)
{
    const std::array kinds{Kind::Kernel, Kind::Function, Kind::Function, Kind::Constant, Kind::Shared};
    SymbolGraph graph(1 + random() % 16);
    for (Symbol& symbol : graph) {
        symbol.kind = kinds.at(random() % kinds.size());
        symbol.callsIndirectly = symbol.isCode() && random() % 6 == 0;
        for (auto count = symbol.isCode() ? random() % 3 : 0; count > 0; --count)
            symbol.calls.push_back(SymbolIndex(random() % graph.size()));
        for (auto count = random() % 3; count > 0; --count)
            symbol.refers.push_back(SymbolIndex(random() % graph.size()));
    }
    return graph;
}

/// The definition, applied until it adds nothing.
std::set<SymbolIndex> slowlyReached(const SymbolGraph& graph, SymbolIndex root)
{
    std::set<SymbolIndex> reached{root};
    const auto addIf = [&](const std::vector<SymbolIndex>& targets, auto isFollowed) {
        for (const SymbolIndex target : targets)
            if (isFollowed(graph[target]))
                reached.insert(target);
    };
    for (std::size_t round = 0; round < graph.size(); ++round) {
        for (const SymbolIndex index : std::set(reached)) {
            addIf(graph[index].calls, [](const Symbol& callee) { return callee.kind != Kind::Kernel; });
            addIf(graph[index].refers, [](const Symbol& named) { return !named.isCode(); });
            for (const Symbol& any : graph)
                addIf(any.refers, [&](const Symbol& named) {
                    return graph[index].callsIndirectly && named.kind == Kind::Function;
                });
        }
    }
    return reached;
}

std::set<SymbolIndex> allCallees(const SymbolGraph& graph, SymbolIndex root)
{
    std::set<SymbolIndex> callees(graph[root].calls.begin(), graph[root].calls.end());
    for (std::size_t round = 0; round < graph.size(); ++round)
        for (const SymbolIndex callee : std::set(callees))
            callees.insert(graph[callee].calls.begin(), graph[callee].calls.end());
    return callees;
}

} // namespace

TEST_CASE("leaving out calls that lead to nothing sought changes no answer")
{
    std::mt19937 random(GENERATE(range(0U, 200U)));
    const SymbolGraph graph = randomGraph(random);
    const auto mask = random();
    const auto isSought = [&](SymbolIndex index) { return ((mask >> index) & 1U) != 0; };
    Reach reach(graph, isSought);
    for (SymbolIndex root = 0; root < graph.size(); ++root) {
        std::set<SymbolIndex> expected = slowlyReached(graph, root);
        std::erase_if(expected, [&](SymbolIndex index) { return index != root && !isSought(index); });
        CHECK(reach.from(root) == std::vector(expected.begin(), expected.end()));
    }
}

TEST_CASE("the function named for a recursion is reached, and calls itself")
{
    std::mt19937 random(GENERATE(range(0U, 200U)));
    const SymbolGraph graph = randomGraph(random);
    const auto callsItself = [&](SymbolIndex index) { return allCallees(graph, index).contains(index); };
    const Recursion recursion(graph);
    for (SymbolIndex root = 0; root < graph.size(); ++root) {
        const std::set<SymbolIndex> callees = allCallees(graph, root);
        CHECK(recursion.isReachedFrom(root) == std::ranges::any_of(callees, callsItself));
        if (const std::optional<SymbolIndex> named = recursion.firstOnCycle(root))
            CHECK((callees.contains(*named) && callsItself(*named)));
    }
}
