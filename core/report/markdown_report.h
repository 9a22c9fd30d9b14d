#pragma once

#include "core/model/snapshot.h"

#include <iosfwd>

namespace cuatlas {

/// A pull request's comment: the verdict and what is gravest, with the rankings folded away. It keeps within GitHub's
/// 65,536 characters, unless `all` lists everything.
void writeMarkdownReport(std::ostream& out, const Snapshot& snapshot, bool all);

} // namespace cuatlas
