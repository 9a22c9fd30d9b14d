#include "core/analysis/findings/collector.h"
#include "core/analysis/findings/moves.h"
#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

void describeScattered(const Module& module, const Allocation& table, const ConstantRead& read, Finding& finding)
{
    addSubject(finding, table);
    const FieldPath part = partReadBy(read, table);
    const std::string name = shortName(table.symbol) + part.path;
    finding.message = fmt::format("{} reads {} ({}) of {} {}{}{}. Constant memory serves one address at a time, so a "
                                  "warp's read splits up to 32 ways.",
                                  shortName(read.kernel), name, bytesText(part.total), moduleLabel(module),
                                  readLabel(read.index), read.inLoop ? " in a loop" : "",
                                  read.file.empty() ? "" : ", at " + shortPlace(read.file, read.line));
    const bool splits = 2 * part.total < table.size || moveEffectOf({{&table}}) > MoveEffect::Unknown;
    finding.cure = (splits ? fmt::format("Split out {} as a __device__ variable.", name)
                           : fmt::format("Make {} __device__ instead of __constant__.", shortName(table.symbol))) +
                   " That is likely to be faster, unless the threads of a warp mostly agree on the index.";
    finding.remedy = finding.file.empty() || splits ? Remedy::None : Remedy::MoveToGlobal;
}

} // namespace

void findScatteredReads(const Snapshot& snapshot, const Place& place, Candidates& found)
{
    const Module& module = snapshot.modules[place.module];
    if (module.userBank() == nullptr)
        return;
    for (const Allocation& table : module.userBank()->allocations) {
        const ConstantRead* read = dearestRead(table.provenance());
        if (read == nullptr || read->index != ReadIndex::PerThread || table.origin != Origin::User ||
            !canMove({{&table}}))
            continue;
        const FieldPath part = partReadBy(*read, table);
        // A loop that wants the same bytes in constant memory outweighs one scattered read.
        const bool losesMore = part.field == nullptr && moveEffectOf({{&table}}) > MoveEffect::Unknown;
        if (part.total >= smallestScattered && !losesMore)
            found.push_back(
                {"scattered-constant-read", read->inLoop ? Severity::Warning : Severity::Note, place, Role::User,
                 part.total, demangled(table.symbol),
                 [&module, &table, read](Finding& finding) { describeScattered(module, table, *read, finding); }});
    }
}

} // namespace cuatlas
