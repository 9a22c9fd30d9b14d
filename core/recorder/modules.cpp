#include "core/recorder/modules.h"

#include "core/recorder/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace cuatlas::recorder {
namespace {

thread_local std::uint32_t threadsLastLoad = noIndex;

} // namespace

bool Modules::save(std::uint64_t name, std::string_view cubin)
{
    const std::string path = runFolder() + "/" + std::to_string(name);
    // Another process may be writing the same one.
    std::string draft = path + ".XXXXXX";
    if (!m_saved.insert(name).second || access(path.c_str(), F_OK) == 0)
        return true;
    const int file = mayWrite(cubin.size()) ? mkostemp(draft.data(), O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    for (ssize_t written = 0; !cubin.empty() && (written = write(file, cubin.data(), cubin.size())) > 0;)
        cubin.remove_prefix(std::size_t(written));
    return close(file) == 0 && cubin.empty() && std::rename(draft.c_str(), path.c_str()) == 0;
}

void Modules::loaded(Handle context, const ModuleResource& module)
{
    if (module.cubin == nullptr || module.size == 0)
        return;
    const std::string_view cubin(module.cubin, module.size);
    const std::uint64_t name = std::hash<std::string_view>()(cubin) | 1;
    const std::scoped_lock lock(m_mutex);
    auto& loads = journal().loads;
    if (!save(name, cubin))
        return noteTrouble(Trouble::OutOfRoom);
    const auto latest = m_latestLoads.find({context, name});
    if (latest != m_latestLoads.end() && loads.items[latest->second].until != 0) {
        threadsLastLoad = latest->second;
        loads.items[latest->second].until = 0;
    } else if (hasRoom(loads)) {
        threadsLastLoad = m_latestLoads[{context, name}] = loads.add({name, context, now()});
    } else {
        return;
    }
    m_loads[{context, module.id}] = threadsLastLoad;
}

void Modules::unloading(Handle context, const ModuleResource& module)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto load = m_loads.extract({context, module.id})) {
        journal().loads.items[load.mapped()].until = now();
        std::erase_if(m_loadOfHandle, [&](const auto& entry) { return entry.second == load.mapped(); });
    }
    m_changed = true;
}

void Modules::contextEnding(Handle context)
{
    const std::scoped_lock lock(m_mutex);
    m_endedContexts.push_back(context);
    m_changed = true;
}

void Modules::beginLoad()
{
    threadsLastLoad = noIndex;
}

void Modules::endLoad(Handle module)
{
    const std::scoped_lock lock(m_mutex);
    if (threadsLastLoad != noIndex)
        m_loadOfHandle[module] = threadsLastLoad;
}

std::uint64_t Modules::cubinOf(Handle module)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_loadOfHandle.find(module);
    return found != m_loadOfHandle.end() ? journal().loads.items[found->second].cubin : 0;
}

std::uint32_t Modules::loadCount()
{
    const std::scoped_lock lock(m_mutex);
    return journal().loads.count;
}

bool Modules::takeChanges(std::vector<Handle>& endedContexts)
{
    if (!m_changed.load(std::memory_order_relaxed))
        return false;
    const std::scoped_lock lock(m_mutex);
    endedContexts = std::exchange(m_endedContexts, {});
    return m_changed.exchange(false);
}

} // namespace cuatlas::recorder
