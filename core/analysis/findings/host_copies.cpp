#include "core/analysis/findings/collector.h"
#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cuatlas {
namespace {

/// One module's copy of a variable that a header declares.
struct Copy {
    std::size_t module = 0;
    const Region* region = nullptr;
    const Allocation* variable = nullptr;

    const Provenance& known() const { return variable->provenance(); }
    bool isRead() const { return known().readBy && !known().readBy->empty(); }
    bool isUnread() const { return known().readBy && known().readBy->empty(); }
    bool isWritten() const { return !known().hostWrites.empty(); }
    /// The object where several are linked, and else the module.
    const std::string& where(const Snapshot& snapshot) const
    {
        return known().object.empty() ? snapshot.modules[module].name : known().object;
    }
};

std::vector<std::vector<Copy>> copiesByDeclaration(const Snapshot& snapshot)
{
    const std::vector<bool> linked = wentIntoALink(snapshot.modules);
    std::map<std::tuple<std::optional<Arch>, std::string_view, int, std::string, Bytes>, std::vector<Copy>>
        byDeclaration;
    for (std::size_t index = 0; index < linked.size(); ++index) {
        const Module& module = snapshot.modules[index];
        for (const Region& region : module.regions)
            for (const Allocation& variable : region.allocations) {
                const Provenance& known = variable.provenance();
                // Two links are two programs, which each need what is not static.
                const bool isPerFile =
                    module.linkedFrom.empty() ? !module.relocatable : known.linkage == Linkage::Internal;
                if (!linked[index] && isPerFile && !known.file.empty() && variable.origin == Origin::User &&
                    !known.inLibrary)
                    byDeclaration[{module.arch, known.file, known.line, demangled(variable.symbol), variable.size}]
                        .push_back({index, &region, &variable});
            }
    }
    std::vector<std::vector<Copy>> all;
    for (auto& [declaration, copies] : byDeclaration)
        if (copies.size() > 1 && snapshot.modules[copies.front().module].input != copies.front().known().file)
            all.push_back(std::move(copies));
    return all;
}

void findPrivateCopy(const Snapshot& snapshot, const std::vector<Copy>& copies, Candidates& found)
{
    const auto written = std::ranges::find_if(copies, &Copy::isWritten);
    const auto read = std::ranges::find_if(
        copies, [](const Copy& copy) { return copy.isRead() && !copy.isWritten() && !copy.known().isPassedOn; });
    // A kernel may fill a __device__ variable itself, so there only a write that nothing reads is telling.
    if (written == copies.end() || read == copies.end() || (read->region->role != Role::User && !written->isUnread()))
        return;
    found.push_back({"private-copy",
                     Severity::Warning,
                     {read->module},
                     read->region->role,
                     read->variable->size,
                     demangled(read->variable->symbol),
                     [&snapshot, written = *written, read = *read](Finding& finding) {
                         addSubject(finding, *read.variable);
                         const std::string name = shortName(read.variable->symbol);
                         const HostWrite& write = written.known().hostWrites.front();
                         finding.message =
                             fmt::format("Each file that includes {0} ({1}) has its own. The host writes that of {2} "
                                         "at {3}, while {4} reads that of {5}, which keeps its initial value.",
                                         name, bytesText(read.variable->size), written.where(snapshot),
                                         shortPlace(write.file, write.line), shortName(read.known().readBy->front()),
                                         read.where(snapshot));
                         finding.cure = fmt::format("Declare {} extern in its header, define it in one file and build "
                                                    "with -rdc=true; or copy to it from {}.",
                                                    name, read.where(snapshot));
                     }});
}

void findGlobalCopies(const Snapshot& snapshot, const std::vector<Copy>& copies, Candidates& found)
{
    const Copy& first = copies.front();
    const auto isElsewhere = [&](const Copy& copy) { return copy.module != first.module; };
    if (first.region->space != Space::Global || first.variable->size < smallestHashedTable ||
        std::ranges::none_of(copies, isElsewhere))
        return;
    found.push_back({"table-in-many-modules",
                     Severity::Note,
                     {first.module},
                     first.region->role,
                     first.variable->size * (copies.size() - 1),
                     demangled(first.variable->symbol),
                     [&snapshot, copies](Finding& finding) {
                         const Allocation& table = *copies.front().variable;
                         addSubject(finding, table);
                         std::vector<std::string> unread;
                         for (const Copy& copy : copies)
                             if (copy.isUnread())
                                 unread.push_back(copy.where(snapshot));
                         finding.message = fmt::format(
                             "{} has {} copies of {} in global memory, one for each file that includes it, on {}.",
                             shortName(table.symbol), copies.size(), bytesText(table.size),
                             archLabel(snapshot.modules[finding.place.module].arch));
                         if (!unread.empty())
                             finding.message +=
                                 fmt::format(" {} read: no kernel reads {} of {}.",
                                             unread.size() == copies.size()       ? "None is"
                                             : unread.size() + 1 == copies.size() ? "Only one is"
                                                                                  : "Not all are",
                                             unread.size() == 1 ? "that" : "those", listedBriefly(unread));
                         finding.cure = "Define it only in the files that read it; or declare it extern, define it "
                                        "once and build with -rdc=true.";
                     }});
}

} // namespace

void findCopiesAcrossModules(const Snapshot& snapshot, const Place&, Candidates& found)
{
    for (const std::vector<Copy>& copies : copiesByDeclaration(snapshot)) {
        findPrivateCopy(snapshot, copies, found);
        findGlobalCopies(snapshot, copies, found);
    }
}

void findWritesPastEnd(const Snapshot& snapshot, const Place& place, Candidates& found)
{
    for (const Region& region : snapshot.modules[place.module].regions)
        for (const Allocation& variable : region.allocations)
            for (const HostWrite& write : variable.provenance().hostWrites)
                if (write.pastEnd > 0)
                    found.push_back(
                        {"copy-past-symbol", Severity::Warning, place, region.role, write.pastEnd,
                         shortPlace(write.file, write.line), [&variable, &write](Finding& finding) {
                             finding.symbols = {variable.symbol};
                             finding.file = write.file;
                             finding.line = write.line;
                             finding.message = fmt::format(
                                 "cudaMemcpyToSymbol at {} copies up to byte {} of {}, which has {}. If it runs, it "
                                 "fails with \"invalid argument\", and copies nothing.",
                                 shortPlace(write.file, write.line), grouped(write.pastEnd), shortName(variable.symbol),
                                 bytesText(variable.size));
                             finding.cure =
                                 fmt::format("Copy at most sizeof({}), or make it larger.", shortName(variable.symbol));
                         }});
}

} // namespace cuatlas
