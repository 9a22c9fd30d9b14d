#pragma once

#include "core/compiler/cache.h"
#include "core/job/request.h"

#include <stop_token>

namespace cuatlas {

/// What the stages of one analysis share. Thread-safe.
class Job {
public:
    Job(const Request& theRequest, const Observer& theObserver, std::stop_token theStop);

    /// Calls `work` for each index, on all cores, and reports progress under the names that `step` gives.
    /// After a stop, the rest are left out.
    void inParallel(std::size_t count, const std::function<std::string(std::size_t)>& step,
                    const std::function<void(std::size_t)>& work);
    void announce(const Progress& progress);
    bool wants(std::optional<Arch> arch) const;

    const Request& request;
    const Observer& observer;
    const std::stop_token stop;
    Cache cache;

private:
    std::mutex m_observerMutex;
};

/// Moves everything in `part` to the end of `whole`.
void merge(Snapshot& whole, Snapshot part);

} // namespace cuatlas
