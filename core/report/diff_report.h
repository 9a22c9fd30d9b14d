#pragma once

#include "core/diff/diff.h"

#include <iosfwd>

// docs/diff.md describes these. Without `all`, a table has only its top rows, and a link stands for its objects.

namespace cuatlas {

void writeDiffText(std::ostream& out, const Diff& diff, bool all);
/// For a pull request's comment.
void writeDiffMarkdown(std::ostream& out, const Diff& diff, bool all);
/// Every row, and each architecture on its own.
void writeDiffCsv(std::ostream& out, const Diff& diff);
void writeDiffJson(std::ostream& out, const Diff& diff);

} // namespace cuatlas
