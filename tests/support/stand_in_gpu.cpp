#include "support/stand_in_gpu.h"

#include "support/files.h"
#include "support/toolkits.h"

#include <cstdlib>
#include <filesystem>

namespace cuatlas::test {
namespace {

void buildStandIns(const TempFolder& folder)
{
    const char* headers = std::getenv("CUATLAS_TEST_CUPTI_HEADERS");
    const auto nvcc = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(),
                         {defaultToolkit().nvcc(), "-w", "-std=c++20", "-cudart=none",
                          "-I" + (headers != nullptr ? headers : defaultToolkit().folder + "/extras/CUPTI/include")});
        mustRun(arguments, folder.path());
    };
    nvcc({"-cubin", "-arch=sm_90", fixture("run/kernels.cu"), "-o", "first.cubin"});
    nvcc({"-cubin", "-arch=sm_90", "-DFIXED=500", fixture("run/kernels.cu"), "-o", "second.cubin"});
    nvcc({"-x", "c++", "-shared", "-Xcompiler=-fPIC", "-Xlinker=-soname,libcupti.so", fixture("run/stand_in.cu"), "-o",
          "libcupti.so"});
    for (const char* name : {"libcuda.so.1", "libnvidia-ml.so.1"})
        std::filesystem::create_symlink("libcupti.so", folder.path(name));
    nvcc({"-x", "c++", fixture("run/program.cu"), "-L.", "-lcupti", "-o", "program"});
}

} // namespace

std::vector<std::string> onStandInGpu(const std::vector<std::string>& steps)
{
    static const TempFolder folder;
    if (!std::filesystem::exists(folder.path("program")))
        buildStandIns(folder);
    std::vector<std::string> command{"env", "LD_LIBRARY_PATH=" + folder.path(), folder.path("program"), folder.path()};
    for (const std::string& step : steps)
        command.insert(step.find('=') != std::string::npos ? command.begin() + 1 : command.end(), step);
    return command;
}

} // namespace cuatlas::test
