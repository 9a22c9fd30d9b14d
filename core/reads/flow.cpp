#include "core/reads/flow.h"

#include "core/base/limits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cuatlas {
namespace {

constexpr std::size_t noBlock = -1;

/// The blocks that `edges` lead to from `root` and that are not `seen` yet, each after all that it leads to.
std::vector<std::size_t> postOrder(const std::vector<Block>& blocks, std::size_t root,
                                   std::vector<std::size_t> Block::*edges, std::vector<bool>& seen)
{
    std::vector<std::size_t> order;
    std::vector<std::pair<std::size_t, std::size_t>> path;
    const auto enter = [&](std::size_t block) {
        if (!seen[block])
            path.emplace_back(block, 0);
        seen[block] = true;
    };
    for (enter(root); !path.empty();) {
        const auto [block, edge] = path.back();
        ++path.back().second;
        if (edge < (blocks[block].*edges).size()) {
            enter((blocks[block].*edges)[edge]);
        } else {
            order.push_back(block);
            path.pop_back();
        }
    }
    return order;
}

} // namespace

void FlowBudget::spend(std::size_t steps)
{
    requireAtMost(m_spent += steps, mostFlowSteps, "steps through its code");
}

Flow::Flow(const Body& body, FlowBudget& budget) : m_body(body), m_budget(budget)
{
    findMeetings();
    findLoops();
    findLiveSlots();
}

// As Cooper, Harvey and Kennedy find dominators, on the reversed graph.
void Flow::findMeetings()
{
    const std::vector<Block>& blocks = m_body.blocks;
    const std::size_t exit = blocks.size() - 1;
    std::vector<bool> seen(blocks.size());
    const std::vector<std::size_t> order = postOrder(blocks, exit, &Block::previous, seen);
    std::vector<std::size_t> rank(blocks.size());
    for (std::size_t index = 0; index < order.size(); ++index)
        rank[order[index]] = index;
    m_meeting.assign(blocks.size(), noBlock);
    m_meeting[exit] = exit;
    const auto common = [&](std::size_t a, std::size_t b) {
        for (; a != b; m_budget.spend(1))
            rank[a] < rank[b] ? a = m_meeting[a] : b = m_meeting[b];
        return a;
    };
    for (bool changed = true; std::exchange(changed, false); m_budget.spend(order.size())) {
        for (auto block = order.rbegin() + 1; block != order.rend(); ++block) {
            std::size_t meeting = noBlock;
            for (const std::size_t next : blocks[*block].next)
                if (m_meeting[next] != noBlock)
                    meeting = meeting == noBlock ? next : common(meeting, next);
            changed |= std::exchange(m_meeting[*block], meeting) != meeting;
        }
    }
    std::ranges::replace(m_meeting, noBlock, exit);
}

// The strongly connected components, as Kosaraju finds them.
void Flow::findLoops()
{
    const std::vector<Block>& blocks = m_body.blocks;
    std::vector<bool> seen(blocks.size());
    const std::vector<std::size_t> order = postOrder(blocks, 0, &Block::next, seen);
    seen.flip();
    m_inLoop.resize(blocks.size());
    for (auto root = order.rbegin(); root != order.rend(); ++root) {
        const std::vector<std::size_t> component = postOrder(blocks, *root, &Block::previous, seen);
        for (const std::size_t block : component)
            m_inLoop[block] = component.size() > 1 || std::ranges::count(blocks[block].next, block) > 0;
    }
}

void Flow::findLiveSlots()
{
    const std::vector<Block>& blocks = m_body.blocks;
    m_writers.resize(m_body.slots);
    m_live.resize(blocks.size());
    std::vector<std::vector<std::size_t>> readers(m_body.slots);
    std::vector<std::vector<std::size_t>> replacers(m_body.slots);
    const auto note = [](std::vector<std::size_t>& list, std::size_t block) {
        if (list.empty() || list.back() != block)
            list.push_back(block);
    };
    for (std::size_t block = 0; block < blocks.size(); ++block)
        for (std::size_t index = blocks[block].begin; index < blocks[block].end; ++index) {
            const Instruction& instruction = m_body.instructions[index];
            for (const Slot slot : instruction.sources)
                if (replacers[slot].empty() || replacers[slot].back() != block)
                    note(readers[slot], block);
            for (const Slot slot : instruction.results) {
                note(m_writers[slot], block);
                // A parameter is written a part at a time.
                if (!instruction.guarded && instruction.name() != "st")
                    note(replacers[slot], block);
            }
        }
    for (const Slot slot : m_body.returned)
        readers[slot].push_back(blocks.size() - 1);

    for (Slot slot = 0; slot < m_body.slots; ++slot)
        for (std::vector<std::size_t>& open = readers[slot]; !open.empty(); m_budget.spend(1)) {
            const std::size_t block = open.back();
            open.pop_back();
            if (!m_live[block].empty() && m_live[block].back() == slot)
                continue;
            m_live[block].push_back(slot);
            for (const std::size_t before : blocks[block].previous)
                if (!std::ranges::binary_search(replacers[slot], before))
                    open.push_back(before);
        }
}

const std::vector<Slot>& Flow::decidedAt(std::size_t block)
{
    const auto [entry, isNew] = m_decided.try_emplace(block);
    std::vector<Slot>& decided = entry->second;
    if (!isNew)
        return decided;
    const std::vector<Block>& blocks = m_body.blocks;
    const std::size_t meeting = m_meeting[block];
    // By how many of the branch's ways each block is reached before they have all met.
    std::unordered_map<std::size_t, int> ways;
    for (const std::size_t start : std::set(blocks[block].next.begin(), blocks[block].next.end())) {
        std::vector<bool> seen(blocks.size());
        seen[meeting] = true;
        for (const std::size_t reached : postOrder(blocks, start, &Block::next, seen))
            ++ways[reached];
        m_budget.spend(ways.size());
    }
    const auto isMixed = [&](std::size_t other) { return ways.contains(other) && ways.at(other) > 1; };
    const auto addLiveAt = [&](std::size_t join) {
        m_budget.spend(m_live[join].size());
        for (const Slot slot : m_live[join])
            if (std::ranges::any_of(m_writers[slot], [&](std::size_t writer) { return ways.contains(writer); }))
                decided.push_back(slot);
    };
    addLiveAt(meeting);
    for (const auto& [other, count] : ways)
        if (count > 1 && (isMixed(block) || !std::ranges::all_of(blocks[other].previous, isMixed)))
            addLiveAt(other);
    return decided;
}

} // namespace cuatlas
