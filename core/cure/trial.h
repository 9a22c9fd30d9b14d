#pragma once

#include "core/analysis/findings/findings.h"
#include "core/cure/what_if.h"
#include "core/pipeline/analyze.h"

namespace cuatlas {

/// What the real toolchain made of a cure.
struct Trial {
    /// The patched copy compiled, the region shrank, and it is within its limit.
    bool proven = false;
    /// The outcome in a sentence or two.
    std::string summary;
    /// The region's size, where the patched copy has a map.
    std::optional<Bytes> after;
    /// A unified diff; empty where the cure is a flag.
    std::string patch;
    /// The folder in which `patch -p1` applies it.
    std::string root;
    /// Host code that names a changed variable, as "file:line: text".
    std::vector<std::string> hostCalls;
    /// The compiler's words where the copy did not compile.
    std::string output;
};

/// A move or a removal that the user thought of, as a cure to try on the module's bank.
Finding cureOf(const Edit& edit, const Allocation& variable, std::size_t module);

/// Makes the finding's remedy on a copy of the sources in the cache, and compiles that. `snapshot` is what `request`
/// gave. It blocks, and never writes to the user's files.
Trial tryCure(Request request, const Snapshot& snapshot, const Finding& finding, const std::stop_token& stop = {});

/// The summary, the compiler's words and the host calls.
std::string trialText(const Trial& trial);
/// The same without its summary.
std::string trialDetails(const Trial& trial);

} // namespace cuatlas
