#include "app/cli/stored_probe.h"

#include "core/device/probe_error.h"
#include "core/probe/probe_store.h"

#include <algorithm>

namespace cuatlas {

ProbePtr takeStoredProbe(const CommandLine& line, Request& request)
{
    std::vector<std::string> files;
    std::ranges::copy_if(request.paths, std::back_inserter(files), isProbeFile);
    std::erase_if(request.paths, isProbeFile);
    if (line.has("probe"))
        files.push_back(line.value("probe"));
    if (files.empty())
        return nullptr;
    if (files.size() > 1)
        throw CommandError(files[0] + " and " + files[1] + " are both probe files; give one");
    request.keepCubins = true;
    try {
        return readProbeFile(files.front());
    } catch (const ProbeError& error) {
        throw CommandError(files.front() + ": " + error.what());
    }
}

} // namespace cuatlas
