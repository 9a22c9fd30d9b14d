#pragma once

#include "core/model/snapshot.h"

#include <functional>
#include <iosfwd>

// Opens what json_report.h wrote, in this release or an earlier one.

namespace cuatlas {

constexpr Bytes largestReport = Bytes(4) << 30;

/// Whether text that starts so is a JSON object whose first member is one that a report has.
bool looksLikeJsonReport(std::string_view start);

struct ReportSource {
    /// Stands as each module's input, and as where the probe is stored.
    std::string name = "a saved report";
    /// The modules of other architectures are left out. Empty for all.
    std::function<bool(std::optional<Arch>)> wants;
};

/// All of these throw InputError, whose message does not name the file.
Snapshot parseJsonReport(std::string_view bytes, const ReportSource& source = {});
/// It holds the JSON of only some modules at a time. The caller checks the size.
Snapshot readJsonReport(std::istream& in, const ReportSource& source = {});
void requireReportSize(Bytes size);

} // namespace cuatlas
