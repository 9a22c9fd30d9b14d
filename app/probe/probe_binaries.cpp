#include "probe_binaries.h"

#include "core/base/input_error.h"
#include "core/binary/cubin.h"
#include "core/binary/device_code.h"
#include "core/device/probe_error.h"

#include <algorithm>

namespace cuatlas {
namespace {

std::vector<Module> modulesIn(const std::string& path)
{
    const FileSlice file(path);
    if (!isBinary(file.head(4096)))
        throw InputError("it is no executable, library, object or cubin. For sources and projects, use cuatlas probe");
    std::vector<Module> modules;
    for (const CodeUnit& unit : findDeviceCode(file).units) {
        for (const FatbinEntry& entry : unit.entries) {
            if (entry.kind != FatbinEntry::Kind::Cubin)
                continue;
            auto cubin = std::make_shared<const std::string>(entry.unpack());
            Module module = readCubin(*cubin, entry.arch).code.module;
            module.name = path.substr(path.rfind('/') + 1) + unit.suffix;
            module.cubin = std::move(cubin);
            if (!holdsNothing(module))
                modules.push_back(std::move(module));
        }
    }
    if (modules.empty())
        throw InputError("it holds no cubin for the driver to load");
    return modules;
}

} // namespace

std::vector<Module> modulesInBinaries(const std::vector<std::string>& paths)
{
    std::vector<Module> modules;
    for (const std::string& path : paths) {
        try {
            std::ranges::move(modulesIn(path), std::back_inserter(modules));
        } catch (const InputError& error) {
            throw ProbeError(path + ": " + error.what());
        }
    }
    return modules;
}

} // namespace cuatlas
