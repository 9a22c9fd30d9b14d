#include "core/recorder/sites.h"

#include "core/recorder/journal.h"
#include "core/recorder/loaded_files.h"

#include <execinfo.h>

namespace cuatlas::recorder {

std::uint32_t Sites::here(MemoryKind kind)
{
    std::array<void*, 40> returns{};
    const std::span chain(returns.data(), std::size_t(backtrace(returns.data(), int(returns.size()))));
    const std::size_t key =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(chain.data()), chain.size_bytes()}) +
        std::size_t(kind);
    if (const auto known = m_known.find(key); known != m_known.end())
        return known->second;
    if (journal().sites.isFull())
        return std::uint32_t(kind);

    const std::vector<LoadedFile> files = loadedFiles();
    Site site{kind};
    for (void* const next : chain) {
        // The call itself lies before where it returns to.
        const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(next) - 1;
        const auto file = std::ranges::find_if(files, [&](const LoadedFile& each) { return each.holds(call); });
        if (file == files.end() || file->holds(reinterpret_cast<std::uintptr_t>(&now)) || file->isNamed("libcupti") ||
            file->isNamed("libcuda.so") || file->isNamed("libcudart") || site.frames.isFull())
            continue;
        site.frames.add({stored(file->path), call - file->bias});
    }
    return m_known[key] = journal().sites.add(site);
}

} // namespace cuatlas::recorder
