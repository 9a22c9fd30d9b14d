#pragma once

#include "core/model/run.h"
#include "core/present/columns.h"
#include "core/present/word_table.h"

namespace cuatlas {

/// A moment of a run that has a map: each process's peak, and where an allocation failed.
struct RunMoment {
    const ProcessMemory* memory = nullptr;
    const MemoryMoment* moment = nullptr;
    bool isFailure = false;

    /// "Peak of python3 on NVIDIA H100".
    std::string title() const;
    /// "Peak device memory: 2,147,483,648 bytes (2.00 GiB) of 79.18 GiB".
    std::string headline() const;
    /// Whose it is and when, who holds most, and how much has a name.
    std::string summary() const;
    WordTable table(std::size_t mostRows) const;
};

/// Failures first, and of those a fatal one. The run must outlive them.
std::vector<RunMoment> momentsOf(const Run& run);
/// "python3 train.py exited with status 1".
std::string runEndText(const Run& run);
std::vector<Fact> factsOf(const MemoryUse& use);

} // namespace cuatlas
