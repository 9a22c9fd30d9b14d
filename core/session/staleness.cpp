#include "core/session/staleness.h"

#include <algorithm>

namespace cuatlas {

bool keepsShown(const Snapshot* shown, const Snapshot& next)
{
    // A file that never compiled must not hold back the maps of the others.
    const auto isNewlyBroken = [&](const Unread& unread) {
        return unread.cause == Unread::Cause::BuildFailed &&
               std::ranges::find(shown->unread, unread.input, &Unread::input) == shown->unread.end();
    };
    return shown != nullptr && (next.modules.empty() || std::ranges::any_of(next.unread, isNewlyBroken));
}

std::vector<std::string> watchedAfter(const Snapshot* shown, const Snapshot& next)
{
    std::vector<std::string> paths = next.dependencies;
    // A build that failed early may not know the header whose next save fixes it.
    if (keepsShown(shown, next))
        paths.insert(paths.end(), shown->dependencies.begin(), shown->dependencies.end());
    return paths;
}

} // namespace cuatlas
