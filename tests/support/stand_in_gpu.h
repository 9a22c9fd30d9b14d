#pragma once

#include <string>
#include <vector>

namespace cuatlas::test {

/// The command that runs tests/fixtures/run/program.cu with these steps, on stand-ins for the driver and CUPTI. A step
/// with "=" is a variable to set. It builds them first, with the toolkit's headers.
std::vector<std::string> onStandInGpu(const std::vector<std::string>& steps);

} // namespace cuatlas::test
