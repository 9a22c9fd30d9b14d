#pragma once

#include "support/toolkits.h"

namespace cuatlas::test {

using Words = std::vector<std::string>;

inline const std::string cuatlasProgram = CUATLAS_BIN_DIR "/cuatlas";

/// Runs the program as on a server: with no display.
inline Ran runCuatlas(std::vector<std::string> arguments, const std::string& directory = {},
                      const std::string& input = {})
{
    arguments.insert(arguments.begin(),
                     {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM", cuatlasProgram});
    return run(arguments, directory, input);
}

} // namespace cuatlas::test
