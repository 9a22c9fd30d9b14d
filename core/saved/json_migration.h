#pragma once

#include "core/model/region.h"

// Reports of earlier releases hold some facts only in a sentence. These are the only readers of such sentences, and
// their wording is that of those releases, whatever ours is now.

namespace cuatlas {

/// Fills in `spareOf` and `addressOf` where the description alone has them.
void recoverFromDescription(Provenance& provenance);

/// What the probe's JSON says of one module besides its lists.
struct SavedConfirmation {
    bool seen = false;
    bool otherBuild = false;
    bool loaded = false;
    std::size_t askedVariables = 0;
    std::size_t askedKernels = 0;
};

SavedConfirmation recoverFromMessage(const std::string& message, bool hasDisagreements);

} // namespace cuatlas
