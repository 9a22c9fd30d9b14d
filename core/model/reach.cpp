#include "core/model/reach.h"

#include "core/base/limits.h"

#include <algorithm>
#include <utility>

namespace cuatlas {
namespace {

/// For each symbol, those that use it directly.
std::vector<std::vector<SymbolIndex>> directUsers(const SymbolGraph& graph)
{
    const auto indirectCall = SymbolIndex(graph.size());
    std::vector<std::vector<SymbolIndex>> users(graph.size() + 1);
    for (SymbolIndex user = 0; user < graph.size(); ++user) {
        // A kernel that another one launches runs with its own resources.
        for (const SymbolIndex callee : graph[user].calls)
            if (graph[callee].kind != Symbol::Kind::Kernel)
                users[callee].push_back(user);
        for (const SymbolIndex named : graph[user].refers)
            if (graph[named].kind != Symbol::Kind::Kernel)
                users[named].push_back(graph[named].isCode() ? indirectCall : user);
        if (graph[user].callsIndirectly)
            users[indirectCall].push_back(user);
    }
    return users;
}

} // namespace

Reach::Reach(const SymbolGraph& graph, const std::function<bool(SymbolIndex)>& isSought)
    : m_next(graph.size() + 1), m_isSought(graph.size() + 1), m_lastWalk(graph.size() + 1)
{
    std::vector<SymbolIndex> leading;
    for (SymbolIndex index = 0; index < graph.size(); ++index) {
        m_isSought[index] = isSought(index);
        if (m_isSought[index])
            leading.push_back(index);
    }
    if (leading.empty())
        return;
    const std::vector<std::vector<SymbolIndex>> users = directUsers(graph);
    for (std::size_t turn = 0; turn < leading.size(); ++turn) {
        const SymbolIndex used = leading[turn];
        for (const SymbolIndex user : users[used]) {
            std::vector<SymbolIndex>& next = m_next[user];
            if (next.empty() && !m_isSought[user])
                leading.push_back(user);
            if (next.empty() || next.back() != used)
                next.push_back(used);
        }
    }
}

std::vector<SymbolIndex> Reach::from(SymbolIndex root)
{
    std::vector<SymbolIndex> reached{root};
    if (m_next[root].empty())
        return reached;
    m_lastWalk[root] = ++m_walk;
    for (std::size_t turn = 0; turn < reached.size(); ++turn) {
        const std::vector<SymbolIndex>& next = m_next[reached[turn]];
        m_steps += next.size();
        for (const SymbolIndex index : next)
            if (std::exchange(m_lastWalk[index], m_walk) != m_walk)
                reached.push_back(index);
    }
    requireAtMost(m_steps, mostReachSteps, "steps from a module's kernels to what they use");
    std::vector<SymbolIndex> sought;
    std::ranges::copy_if(reached, std::back_inserter(sought),
                         [&](SymbolIndex index) { return index == root || m_isSought[index]; });
    std::ranges::sort(sought);
    return sought;
}

} // namespace cuatlas
