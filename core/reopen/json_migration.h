#pragma once

#include "core/model/probe.h"
#include "core/reopen/json_fields.h"

// Reports of earlier releases hold some facts only in a sentence. These are the only readers of such sentences, and
// their wording is that of those releases, whatever ours is now.

namespace cuatlas {

/// Fills in `spareOf` and `addressOf` where the description alone has them.
void recoverFromDescription(Provenance& provenance);

/// What the probe's JSON says of one module besides its lists.
struct SavedConfirmation {
    /// Empty where the probe did not see its cubin.
    std::optional<LoadStatus> status;
    bool otherBuild = false;

    std::size_t askedVariables = 0;
    std::size_t askedKernels = 0;
};

/// From the module's message, and the report's findings, which say why the driver did not load it.
SavedConfirmation recoverConfirmation(const Fields& module, const JsonValues& findings);

/// A probe's warnings without the one that is worked out from its timings.
std::vector<std::string> recoverProblems(std::vector<std::string> warnings);

/// The first release saved no `contents`, but its findings say which tables were equal.
void recoverEqualTables(std::vector<Module>& modules, const JsonValues& findings);

/// From "CUDA 13.0 in /usr/local/cuda".
std::optional<UsedToolkit> recoverToolkit(std::string_view text);

} // namespace cuatlas
