#pragma once

#include "probe/stand_in/setup.h"

#include "core/binary/cubin.h"
#include "core/probe/probe_runner.h"

namespace cuatlas::test {

/// Our map of data/sample.cubin, with the cubin kept.
inline Module sampleModule()
{
    auto cubin = std::make_shared<const std::string>(contentsOf(probeData("sample.cubin")));
    Module module = readCubin(*cubin).code.module;
    module.name = "sample.cubin";
    module.cubin = std::move(cubin);
    return module;
}

inline ProbeRequest builtProbe()
{
    return {.program = CUATLAS_BIN_DIR "/cuatlas-probe"};
}

} // namespace cuatlas::test
