#pragma once

#include "core/device/chaser.h"
#include "core/device/kernel_contract.h"

#include <algorithm>
#include <random>

namespace cuatlas::test {

enum class Policy : std::uint8_t { Lru, Fifo, Random };

struct SimulatedLevel {
    std::uint32_t size = 0;
    std::uint32_t line = 0;
    std::uint32_t ways = 0;
    std::uint32_t cycles = 0;
    Policy policy = Policy::Lru;
    /// Picks the set by a hash of the address, not by its low bits.
    bool hashed = false;
};

/// A constant cache of any shape, read as the probe kernels read the real one.
class SimulatedCache : public Chaser {
public:
    std::vector<SimulatedLevel> levels;
    std::uint32_t missCycles = 300;
    std::uint32_t cyclesPerAddress = 7;
    /// Each timing is stretched by up to this share.
    double noise = 0;
    double otherWork = 0;

    double chase(ChaseSpace space, const Route& route) override
    {
        if (space != ChaseSpace::Constant)
            return flatCycles;
        // Repeats differ only by their noise, which keeps the tests quick.
        if (route != m_lastRoute) {
            clear();
            m_lastRoute = route;
            m_lastCycles = 0;
            for (std::size_t i = 0; i < 2 * kernels::chaseReads; ++i) {
                const std::uint32_t cost = read(route[i % route.size()]);
                m_lastCycles += i >= kernels::chaseReads ? cost : 0;
            }
        }
        return disturbed(m_lastCycles / kernels::chaseReads);
    }

    double diverge(ChaseSpace space, std::uint32_t addresses) override
    {
        if (space != ChaseSpace::Constant)
            return flatCycles;
        return disturbed((levels.empty() ? missCycles : levels.front().cycles) + cyclesPerAddress * (addresses - 1));
    }

    std::vector<std::uint32_t> firstReads(const Route& route) override
    {
        constexpr std::uint32_t clockCycles = 13;
        clear();
        std::vector<std::uint32_t> cycles;
        for (const std::uint32_t address : route)
            cycles.push_back(std::uint32_t(disturbed(read(address) + clockCycles)));
        return cycles;
    }

    double interrupted() override { return otherWork; }

private:
    static constexpr double flatCycles = 25;
    /// Line numbers; the next to go is first.
    using Set = std::vector<std::uint32_t>;

    void clear()
    {
        m_sets.clear();
        for (const SimulatedLevel& level : levels)
            m_sets.emplace_back(level.size / level.line / level.ways);
    }

    std::uint32_t read(std::uint32_t address)
    {
        for (std::size_t i = 0; i < levels.size(); ++i) {
            const SimulatedLevel& level = levels[i];
            const std::uint32_t line = address / level.line;
            const std::size_t sets = m_sets[i].size();
            Set& set = m_sets[i][(level.hashed ? line ^ (line / sets) : line) % sets];
            if (const auto held = std::find(set.begin(), set.end(), line); held != set.end()) {
                if (level.policy == Policy::Lru)
                    std::rotate(held, held + 1, set.end());
                return level.cycles;
            }
            if (set.size() == level.ways)
                set.erase(set.begin() + (level.policy == Policy::Random ? m_random() % level.ways : 0));
            set.push_back(line);
        }
        return missCycles;
    }

    double disturbed(double cycles) { return cycles * (1 + noise * double(m_random() % 1000) / 1000); }

    std::vector<std::vector<Set>> m_sets;
    Route m_lastRoute;
    double m_lastCycles = 0;
    std::mt19937 m_random{7};
};

} // namespace cuatlas::test
