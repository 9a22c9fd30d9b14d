#include "core/pipeline/comparison.h"

#include "core/analysis/verdict.h"
#include "core/base/text.h"
#include "core/model/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace cuatlas {
namespace {

const Unread* firstFailure(const Snapshot& snapshot)
{
    const auto found = std::ranges::find_if(snapshot.unread, &Unread::isLoss);
    return found != snapshot.unread.end() ? &*found : nullptr;
}

ComparisonRow rowOf(const Snapshot& snapshot, std::optional<Arch> arch)
{
    ComparisonRow row{.toolkit = snapshot.toolkit ? snapshot.toolkit->name() : "as built", .arch = archLabel(arch)};
    std::optional<Gauge> worst;
    const auto take = [&](const Place& place) {
        for (const Gauge& gauge : gaugesAt(snapshot, place)) {
            if ((gauge.role == Role::User || gauge.fit() == Fit::Over) &&
                (!worst || gauge.concern() > worst->concern()))
                worst = gauge;
            if (!gauge.used || (gauge.role != Role::User && gauge.role != Role::StaticShared))
                continue;
            std::optional<std::int64_t>& least = gauge.role == Role::User ? row.constantFree : row.sharedFree;
            const std::int64_t left = std::int64_t(gauge.limit) - std::int64_t(*gauge.used);
            least = std::min(least.value_or(left), left);
        }
    };
    for (std::size_t module = 0; module < snapshot.modules.size(); ++module) {
        if (snapshot.modules[module].arch != arch)
            continue;
        take({module});
        for (std::size_t kernel = 0; kernel < snapshot.modules[module].kernels.size(); ++kernel)
            take({module, kernel});
    }
    row.fit = worst->fit();
    row.remark = fmt::format("{} of {}", roleLabel(worst->role), placeLabel(snapshot, worst->place));
    // The columns give the figure for these two.
    if (!worst->used || (worst->role != Role::User && worst->role != Role::StaticShared))
        row.remark += ": " + worst->text();
    if (const Unread* failure = firstFailure(snapshot); failure != nullptr && row.fit != Fit::Over) {
        row.fit = Fit::Unknown;
        row.remark = failure->input + ": " + failure->reason;
    }
    return row;
}

std::string signedText(std::optional<std::int64_t> bytes)
{
    return bytes ? (*bytes < 0 ? "-" : "") + grouped(Bytes(std::abs(*bytes))) : "?";
}

} // namespace

std::vector<std::string> comparisonHeadings()
{
    return {"Toolkit", "Architecture", "Fits", "Constant free", "Shared free", "Where"};
}

std::vector<std::string> ComparisonRow::cells() const
{
    const char* const verdict = fit == Fit::Over ? "no" : fit == Fit::Unknown ? "?" : "yes";
    return {toolkit, arch, verdict, signedText(constantFree), signedText(sharedFree), remark};
}

std::vector<ComparisonRow> rowsOf(const Snapshot& snapshot)
{
    std::set<std::optional<Arch>> archs;
    for (const Module& module : snapshot.modules)
        archs.insert(module.arch);
    std::vector<ComparisonRow> rows;
    rows.reserve(archs.size());
    for (const std::optional<Arch>& arch : archs)
        rows.push_back(rowOf(snapshot, arch));
    return rows;
}

std::vector<ComparisonRow> compareToolkits(Request request, std::vector<InstalledToolkit> toolkits,
                                           const std::stop_token& stop)
{
    std::ranges::stable_sort(toolkits, {}, [](const InstalledToolkit& one) { return parseRelease(one.release); });
    std::vector<ComparisonRow> rows;
    for (const InstalledToolkit& toolkit : toolkits) {
        request.settings.toolkit = toolkit.folder;
        request.details = Details::None;
        const SnapshotPtr snapshot = analyze(request, {}, stop);
        if (!snapshot)
            break;
        // No toolkit had a say in binaries and logs, so one set of rows is all there is.
        // A saved report names the toolkit that once compiled it.
        if ((!snapshot->toolkit || snapshot->commands.empty()) && !snapshot->modules.empty())
            return rowsOf(*snapshot);
        std::ranges::move(rowsOf(*snapshot), std::back_inserter(rows));
        if (const Unread* failure = firstFailure(*snapshot); failure != nullptr && snapshot->modules.empty())
            rows.push_back({.toolkit = "CUDA " + toolkit.release,
                            .arch = "all",
                            .hasMap = false,
                            .remark = failure->input + ": " + failure->reason});
    }
    return rows;
}

} // namespace cuatlas
