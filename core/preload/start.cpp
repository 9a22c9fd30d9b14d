// What each process of a traced build does before its own main.

#include "exec_hooks.h"
#include "invocation.h"
#include "journal.h"
#include "keep.h"
#include "stand_in.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>

namespace cuatlas::preload {
namespace {

/// "x86_64-linux-gnu-g++-12" is "g++".
std::string plainName(const std::string& program)
{
    std::string name = nameOf(program);
    if (const std::size_t dash = name.rfind('-');
        dash != name.npos && name.find_first_not_of("0123456789.", dash + 1) == name.npos)
        name.erase(dash);
    return name.substr(name.rfind('-') + 1);
}

std::string ownProgram()
{
    PathBuffer path;
    const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
    return {path, std::size_t(std::max<ssize_t>(size, 0))};
}

std::string newId()
{
    return std::to_string(getpid()) + "." + std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
}

void noteCommand(const Invocation& invocation, const std::string& id)
{
    std::vector<std::string> variables;
    for (const char* name : compilerVariables)
        if (const char* value = getenv(name))
            variables.push_back(name + ("=" + std::string(value)));
    std::vector<std::string> fields{id, absoluteOf("."), invocation.program,
                                    std::to_string(invocation.arguments.size()), std::to_string(variables.size())};
    fields.insert(fields.end(), invocation.arguments.begin(), invocation.arguments.end());
    fields.insert(fields.end(), variables.begin(), variables.end());
    for (const auto& [path, contents] : invocation.responseFiles) {
        fields.insert(fields.end(), {path, contents});
        notePath(RecordKind::Read, AT_FDCWD, path.c_str());
    }
    note(RecordKind::Command, fields);
}

/// Again in each process, since a recipe may choose a GPU itself. Only the tools behind "native" may see one.
void hideGpus(const std::string& program)
{
    constexpr const char* variable = "CUDA_VISIBLE_DEVICES";
    if (!isOneOf(nameOf(program), {"__nvcc_device_query", "nvptx-arch", "offload-arch"}))
        setenv(variable, "", 1);
    else if (settings.devices == allDevices)
        unsetenv(variable);
    else
        setenv(variable, settings.devices, 1);
}

/// A build that asks a fixed path's nvcc for its version must hear the chosen toolkit's.
void useChosenNvcc(const std::string& program, char** arguments)
{
    if (*settings.nvcc == '\0' || program == settings.nvcc)
        return;
    arguments[0] = const_cast<char*>(settings.nvcc);
    execv(settings.nvcc, arguments);
}

void noteFailureAtExit()
{
    static const pid_t own = getpid();
    on_exit(
        [](int status, void*) {
            if (status != 0 && getpid() == own)
                notePath(RecordKind::Failed, AT_FDCWD, ".");
        },
        nullptr);
}

/// configure scripts try make out on small files of their own.
bool isRealBuild(const Invocation& tool)
{
    const std::string file = tool.valueOf({"-f"});
    return !tool.isTrial() && !tool.has({"-q", "--question", "-t"}) && !file.starts_with("conf");
}

void startCompiler(Invocation compiler, const std::string& name)
{
    compiler.readResponseFiles();
    const bool isCache = name.ends_with("cache");
    const bool isHost = !name.starts_with("nv") && !((name == "clang" || isCache) && compiler.compilesCuda());
    const bool counts = !compiler.isQuery() && !compiler.isTrial();
    const std::string id = newId();
    if (counts && !isHost && !(isCache && settings.isInCopy()))
        noteCommand(compiler, id);
    // A cache goes on to start the compiler, or else has its output already.
    if (!isCache)
        setenv(commandVariable, id.c_str(), 1);
    if (settings.mode == Mode::Observe) {
        settings.notesFiles = false;
        if (counts && !isHost)
            noteFailureAtExit();
        if (counts && name == "nvcc")
            keepAtExit(compiler, id, id);
    } else if (counts && !isCache) {
        standIn(compiler,
                !isHost && (compiler.compilesCuda() || compiler.has({"-dlink", "--device-link"}) || name == "nvlink"));
    }
}

void start(char** arguments)
{
    if (!loadSettings())
        return;
    followChildren();
    const std::string program = ownProgram();
    const std::string name = plainName(program);
    const char* commandId = getenv(commandVariable);
    settings.isBuildTool = isOneOf(name, {"make", "gmake", "remake", "ninja", "samu"});
    settings.notesFiles = commandId == nullptr || settings.mode != Mode::Observe;
    if (settings.isInCopy())
        hideGpus(program);
    if (name == "nvcc")
        useChosenNvcc(program, arguments);
    if (settings.mode == Mode::Script || settings.mode == Mode::Compile)
        return;

    // Its server would run the real compiler, and outside the fence.
    if (settings.isInCopy() && name == "sccache" && arguments[1] != nullptr && *arguments[1] != '-')
        execvp(arguments[1], arguments + 1);
    const bool isCompiler = isOneOf(
        name, {"nvcc", "nvlink", "clang", "clang++", "gcc", "g++", "cc", "c++", "ccache", "sccache", "buildcache"});
    if (commandId != nullptr) {
        if (settings.mode == Mode::Observe && isOneOf(name, {"cicc", "ptxas", "cudafe++"}))
            keepAtExit({program, arguments}, newId(), commandId);
    } else if (isCompiler) {
        startCompiler({program, arguments}, name == "clang++" ? "clang" : name);
    } else if (settings.isBuildTool) {
        if (settings.mode == Mode::Observe && isRealBuild({program, arguments}))
            noteFailureAtExit();
    } else if (isOneOf(name, {"ar", "mv", "cp", "ln"})) {
        // These say where an object goes on its way to a link.
        Invocation mover(program, arguments);
        mover.readResponseFiles();
        if (!mover.operands({".o", ".obj", ".a"}).empty())
            noteCommand(mover, newId());
    }
}

/// glibc passes main's arguments to a constructor too.
[[gnu::constructor]] void onLoad(int count, char** arguments)
{
    const int error = errno;
    try {
        if (count > 0)
            start(arguments);
    } catch (const std::exception&) {
        settings.notesFiles = false;
    }
    errno = error;
}

} // namespace
} // namespace cuatlas::preload
