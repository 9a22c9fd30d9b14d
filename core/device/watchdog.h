#pragma once

#include <string>

namespace cuatlas {

/// From now on, a crash or a step that takes more than `seconds` ends the process with status 2 and a message that
/// names the step. So a probe never outlives a lost SSH connection by more than that.
void startWatchdog(unsigned seconds);

/// `step` follows "while": "starting the driver".
void beginStep(const std::string& step);

} // namespace cuatlas
