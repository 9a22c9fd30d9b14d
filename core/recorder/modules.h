#pragma once

#include "core/recorder/cuda_api.h"

#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace cuatlas::recorder {

/// What CUPTI tells of modules and contexts. It does so from inside the driver's locks, so this has a lock of its own
/// and never calls the driver.
class Modules {
public:
    void loaded(Handle context, const ModuleResource& module);
    void unloading(Handle context, const ModuleResource& module);
    void contextEnding(Handle context);

    /// Around a call that loads one module and returns its handle.
    static void beginLoad();
    void endLoad(Handle module);

    /// 0 where it is not known.
    std::uint64_t cubinOf(Handle module);
    std::uint32_t loadCount();

    /// Whether a handle may have come to mean something else. Gives the contexts that have ended.
    bool takeChanges(std::vector<Handle>& endedContexts);

private:
    bool save(std::uint64_t name, std::string_view cubin);

    std::mutex m_mutex;
    std::set<std::uint64_t> m_saved;
    /// The index of each load that is in force, by context and CUPTI's number.
    std::map<std::pair<Handle, std::uint32_t>, std::uint32_t> m_loads;
    /// That of the latest load of each cubin, which a program that loads it over and over uses again.
    std::map<std::pair<Handle, std::uint64_t>, std::uint32_t> m_latestLoads;
    std::map<Handle, std::uint32_t> m_loadOfHandle;
    std::vector<Handle> m_endedContexts;
    std::atomic<bool> m_changed = false;
};

} // namespace cuatlas::recorder
