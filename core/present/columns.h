#pragma once

#include "core/model/snapshot.h"

namespace cuatlas {

struct Fact {
    std::string label;
    std::string value;
    /// It names the kernels that read a variable, which a view may list in a way of its own.
    bool listsReaders = false;
};

// What every view says of a module and of a kernel. In a cell, "?" is not known, ">=" can still be raised by a link,
// "<=" is the best case, and "~" is approximate.

/// The columns of the tables in text, Markdown and HTML.
std::vector<std::string> moduleHeadings();
std::vector<std::string> kernelHeadings();
std::vector<std::string> moduleFigures(const Snapshot& snapshot, std::size_t module);
std::vector<std::string> kernelFigures(const Module& module, const Function& kernel);

/// The rows of the details and tooltips, in the window and on a page.
std::vector<Fact> factsOf(const Module& module);
std::vector<Fact> factsOf(const Function& function);

} // namespace cuatlas
