#include "core/input/wheel_input.h"

#include "core/binary/wheel.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cuatlas {
namespace {

std::string baseName(const std::string& path)
{
    return path.substr(path.find_last_of("/\\") + 1);
}

/// A wheel's own name holds its version and platform, so its modules are named without it: they are then the same in
/// the next release. Only members of one name need their folders.
std::vector<InputFile> filesFor(const std::vector<WheelMember>& members, const std::string& folder)
{
    std::map<std::string, int> uses;
    for (const WheelMember& member : members)
        ++uses[baseName(member.name)];
    std::vector<InputFile> files;
    files.reserve(members.size());
    for (const WheelMember& member : members)
        files.push_back({.path = fmt::format("{}/{}", folder, member.index),
                         .name = uses[baseName(member.name)] == 1 ? baseName(member.name) : member.name,
                         .found = true});
    return files;
}

Snapshot mapMembers(Job& job, const InputFile& wheel)
{
    job.announce({"Reading " + wheel.name});
    Wheel archive(wheel.path);
    const WheelContents contents = archive.contents();
    const std::vector<WheelMember>& members = contents.binaries;
    const std::unique_ptr<QTemporaryDir> folder = Cache::scratchFolder();
    std::vector<InputFile> files = filesFor(members, folder->path().toStdString());

    std::vector<std::size_t> order(members.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return members[index].size; });
    std::vector<std::string> faults(members.size());
    job.inParallel(
        order.size(), [&](std::size_t turn) { return "Unpacking " + files[order[turn]].name; },
        [&](std::size_t turn) {
            const std::size_t index = order[turn];
            try {
                archive.unpack(members[index], files[index].path, job.stop);
            } catch (const InputError& error) {
                faults[index] = error.what();
            }
        });

    Snapshot snapshot;
    std::vector<InputFile> whole;
    for (const auto& [name, reason] : contents.unread)
        snapshot.unread.push_back({name, reason});
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (faults[index].empty())
            whole.push_back(std::move(files[index]));
        else
            snapshot.unread.push_back({files[index].name, faults[index]});
    }
    merge(snapshot, mapBinaries(job, whole));
    for (Unread& unread : snapshot.unread)
        unread.input = fmt::format("{}({})", wheel.name, unread.input);
    if (const std::vector<std::string>& left = contents.leftOut; !left.empty())
        snapshot.unread.push_back(
            {wheel.name,
             fmt::format("PTX files and wheels inside a wheel are not opened; unzip it for {}{}", left.front(),
                         left.size() > 1 ? fmt::format(" and {} more", left.size() - 1) : ""),
             snapshot.modules.empty() && !wheel.found ? Unread::Cause::Unreadable : Unread::Cause::Skipped});
    for (Module& module : snapshot.modules)
        module.input = wheel.path;
    return snapshot;
}

} // namespace

Snapshot mapWheel(Job& job, const InputFile& wheel)
{
    Snapshot snapshot;
    try {
        FileSlice(wheel.path).keepOpenFor([&] { snapshot = mapMembers(job, wheel); });
    } catch (const InputError& error) {
        snapshot = {.unread = {{wheel.name, error.what()}}};
    }
    if (snapshot.modules.empty() && snapshot.unread.empty() && !wheel.found)
        snapshot.unread.push_back(job.request.settings.architectures.empty()
                                      ? Unread::withoutDeviceCode(wheel.name)
                                      : Unread{wheel.name, "no code for the architectures asked for"});
    snapshot.dependencies = {wheel.path};
    return snapshot;
}

} // namespace cuatlas
