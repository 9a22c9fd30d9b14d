#pragma once

#include "core/reads/body.h"

#include <unordered_map>

namespace cuatlas {

/// Counts the steps of following values through one module, and ends that at a limit.
class FlowBudget {
public:
    /// Throws InputError.
    void spend(std::size_t steps);

private:
    std::uint64_t m_spent = 0;
};

/// How control goes through a function.
class Flow {
public:
    Flow(const Body& body, FlowBudget& budget);

    bool isInLoop(std::size_t block) const { return m_inLoop[block]; }
    /// The slots whose value can depend on the way that a thread took at the end of `block`, where threads meet again.
    const std::vector<Slot>& decidedAt(std::size_t block);

private:
    void findMeetings();
    void findLoops();
    void findLiveSlots();

    const Body& m_body;
    FlowBudget& m_budget;
    /// For each block, the nearest one that all ways from it pass: its immediate post-dominator.
    std::vector<std::size_t> m_meeting;
    std::vector<bool> m_inLoop;
    /// For each block, the slots that may be read from its start on before they are written.
    std::vector<std::vector<Slot>> m_live;
    /// For each slot, the blocks that write it.
    std::vector<std::vector<std::size_t>> m_writers;
    std::unordered_map<std::size_t, std::vector<Slot>> m_decided;
};

} // namespace cuatlas
