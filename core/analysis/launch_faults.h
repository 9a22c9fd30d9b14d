#pragma once

#include "core/model/launch_rules.h"

// Why a launch fails and what to do, in the words of the language that the kernel is written in.

namespace cuatlas {

/// "2,048 threads a block, and the limit is 1,024". For a refusal that no figure explains, the driver's error.
std::string whyItFails(const Module& module, const Function& kernel, const Launch& launch);
std::string launchCure(const Module& module, const Function& kernel, const Launch& launch);

/// "sm_90, sm_100 and sm_103 (such as an H100 SXM)": where a block can have so much shared memory. Empty for none.
std::string gpusWithRoomFor(Bytes shared);
/// The most dynamic shared memory that it can ask for: "49,152 bytes, or 232,448 with opt-in". Empty where that is not
/// known.
std::string dynamicRoomText(const Module& module, const Function& kernel);

} // namespace cuatlas
