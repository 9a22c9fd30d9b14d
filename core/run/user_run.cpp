#include "core/run/user_run.h"

#include "core/base/input_error.h"
#include "core/base/preloading.h"
#include "core/base/text.h"
#include "core/recorder/protocol.h"
#include "core/run/recorder_image.h"
#include "core/run/recording.h"

#include <sys/statvfs.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace cuatlas {
namespace {

constexpr const char* injectionVariable = "CUDA_INJECTION64_PATH";
constexpr const char* libraryName = "/libcuatlas-recorder.so";

std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Those of the user's toolkit first, then the loader's own, and then those in the usual places.
std::string cuptiCandidates()
{
    if (std::string chosen = variable("CUATLAS_CUPTI"); !chosen.empty())
        return chosen;
    std::string list;
    const auto addToolkit = [&](const std::string& folder) {
        for (const char* inside : {"/extras/CUPTI/lib64", "/lib64", "/lib"})
            list += folder.empty() ? "" : folder + inside + "/libcupti.so*:";
    };
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})
        addToolkit(variable(name));
    const std::string path = variable("PATH");
    for (const std::string_view folder : split(path, ":"))
        if (std::error_code ignored; std::filesystem::exists(std::string(folder) + "/nvcc", ignored))
            addToolkit(std::string(folder) + "/..");
    list += "libcupti.so.13:libcupti.so.12:libcupti.so:";
    addToolkit("/usr/local/cuda");
    addToolkit("/opt/cuda");
    return list;
}

} // namespace

UserRun::UserRun(std::vector<std::string> command) : m_command(std::move(command))
{
    try {
        prepare();
    } catch (const std::exception& error) {
        m_fault = causeOf(error);
    }
}

UserRun::~UserRun()
{
    if (std::error_code ignored; !m_folder.empty())
        std::filesystem::remove_all(m_folder, ignored);
}

void UserRun::prepare()
{
    if (!variable(injectionVariable).empty())
        throw InputError(std::string("another tool is attached through ") + injectionVariable +
                         ", and a process can have only one");
    const std::string temporary = std::filesystem::absolute(variable("TMPDIR").empty() ? "/tmp" : variable("TMPDIR"));
    const auto unfit = [&](const std::string& why) {
        return InputError("the recorder cannot be put into " + temporary + " (" + why +
                          "); set TMPDIR to another folder");
    };
    if (temporary.find_first_of(" :") != std::string::npos)
        throw unfit("the loader takes no space or colon in a path");
    if (struct statvfs disk{}; statvfs(temporary.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0)
        throw unfit("it is mounted noexec");
    std::string folder = temporary + "/cuatlas-run-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr)
        throw unfit(std::strerror(errno));
    m_folder = folder;
    if (!(std::ofstream(m_folder + libraryName, std::ios::binary) << recorderImage() << std::flush))
        throw unfit(std::strerror(errno));
}

std::map<std::string, std::string> UserRun::environment() const
{
    if (!m_fault.empty())
        return {};
    std::map<std::string, std::string> all = preloading(m_folder + libraryName);
    all.insert({{injectionVariable, m_folder + libraryName},
                {recorder::folderVariable, m_folder},
                {recorder::cuptiVariable, cuptiCandidates()}});
    return all;
}

Snapshot UserRun::map(int status) const
{
    if (!m_fault.empty())
        throw InputError(m_fault);
    Run run{m_command};
    (WIFSIGNALED(status) ? run.signal : run.exitCode) = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    return mapRecording(m_folder, std::move(run));
}

} // namespace cuatlas
