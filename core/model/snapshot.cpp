#include "core/model/snapshot.h"

#include "core/base/text.h"

#include <set>

namespace cuatlas {

std::string CommandRecord::commandLine() const
{
    std::string line;
    for (const std::string& argument : arguments)
        line += (line.empty() ? "" : " ") + shellQuoted(argument);
    return line;
}

void ProjectChoices::operator+=(const ProjectChoices& more)
{
    targets.insert(targets.end(), more.targets.begin(), more.targets.end());
    presets.insert(presets.end(), more.presets.begin(), more.presets.end());
    options.insert(options.end(), more.options.begin(), more.options.end());
    wantsBuild |= more.wantsBuild;
}

void Coverage::operator+=(const Coverage& more)
{
    sources += more.sources;
    mapped += more.mapped;
    notBuilt.insert(notBuilt.end(), more.notBuilt.begin(), more.notBuilt.end());
}

std::vector<Arch> architecturesOf(const Snapshot& snapshot)
{
    std::set<Arch> found;
    for (const Module& module : snapshot.modules)
        if (module.arch)
            found.insert(*module.arch);
    return {found.begin(), found.end()};
}

Unread Unread::of(std::string input, const InputError& error, Cause cause)
{
    const bool changed = dynamic_cast<const ChangedWhileRead*>(&error) != nullptr;
    return {std::move(input), error.what(), cause, {}, changed ? Detail::ChangedWhileRead : Detail::None};
}

Unread Unread::withoutDeviceCode(std::string input)
{
    return {.input = std::move(input), .reason = "no CUDA device code", .detail = Detail::NoDeviceCode};
}

} // namespace cuatlas
