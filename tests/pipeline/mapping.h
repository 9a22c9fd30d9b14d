#pragma once

#include "core/pipeline/analyze.h"
#include "support/toolkits.h"

namespace cuatlas::test {

/// Runs the pipeline, and checks that allocations cover every region exactly.
SnapshotPtr mapOf(const Request& request);
SnapshotPtr mapOf(const std::string& path, const std::string& arch = {});

/// These fail the test where there is no such thing.
const Module& moduleIn(const Snapshot& snapshot, const std::string& name, const std::string& arch = {});
const Function& kernelIn(const Module& module, const std::string& shortName);
const Region& regionIn(const std::vector<Region>& regions, Role role);
const Allocation& allocationIn(const Region& region, const std::string& shortName);

/// "lut 4096, padding 12, gain 16", in address order.
std::string layoutOf(const Region& region, const Function* owner = nullptr);
/// The same in order of name, for where the order is not the point.
std::string sizesOf(const Region& region);
std::string unreadOf(const Snapshot& snapshot);

} // namespace cuatlas::test
