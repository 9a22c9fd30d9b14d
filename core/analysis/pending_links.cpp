#include "core/analysis/pending_links.h"

#include <map>

namespace cuatlas {

std::vector<PendingLink> pendingLinks(const Snapshot& snapshot)
{
    const std::vector<bool> linked = wentIntoALink(snapshot.modules);
    std::map<std::optional<Arch>, PendingLink> byArch;
    for (std::size_t index = 0; index < linked.size(); ++index) {
        const Module& module = snapshot.modules[index];
        if (linked[index] || !isLinkInput(module) || module.userBank() == nullptr)
            continue;
        byArch[module.arch].modules.push_back(index);
        byArch[module.arch].constants += module.userBank()->used;
    }
    std::vector<PendingLink> links;
    for (auto& [arch, link] : byArch)
        if (link.modules.size() > 1)
            links.push_back(std::move(link));
    return links;
}

} // namespace cuatlas
