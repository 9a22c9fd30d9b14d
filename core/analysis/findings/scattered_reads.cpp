#include "core/analysis/findings/collector.h"
#include "core/analysis/findings/moves.h"
#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

namespace cuatlas {

void findScatteredReads(const Snapshot& snapshot, const Place& place, Candidates& found)
{
    // A few words split a warp's read only a few ways.
    constexpr Bytes smallest = 64;
    const Module& module = snapshot.modules[place.module];
    if (module.userBank() == nullptr)
        return;
    for (const Allocation& table : module.userBank()->allocations) {
        const ConstantRead* read = dearestRead(table.provenance());
        if (read == nullptr || read->index != ReadIndex::PerThread || table.size < smallest ||
            table.origin != Origin::User || !canMove({{&table}}))
            continue;
        found.push_back({"scattered-constant-read", read->inLoop ? Severity::Warning : Severity::Note, place,
                         Role::User, table.size, demangled(table.symbol), [&module, &table, read](Finding& finding) {
                             addSubject(finding, table);
                             const std::string name = shortName(table.symbol);
                             finding.message =
                                 fmt::format("{} reads {} ({}) of {} {}{}{}. Constant memory serves one address at a "
                                             "time, so a warp's read splits up to 32 ways.",
                                             shortName(read->kernel), name, bytesText(table.size), moduleLabel(module),
                                             readLabel(read->index), read->inLoop ? " in a loop" : "",
                                             read->file.empty() ? "" : ", at " + shortPlace(read->file, read->line));
                             finding.cure =
                                 fmt::format("Make {} __device__ instead of __constant__. That is likely to be faster, "
                                             "unless the threads of a warp mostly agree on the index.",
                                             name);
                             finding.remedy = finding.file.empty() ? Remedy::None : Remedy::MoveToGlobal;
                         }});
    }
}

} // namespace cuatlas
