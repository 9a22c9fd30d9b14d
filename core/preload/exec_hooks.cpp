// SCons, Bazel and `env -i` start their commands with an environment of their own making.

#include "exec_hooks.h"

#include "journal.h"

#include <alloca.h>
#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace cuatlas::preload {
namespace {

constexpr std::string_view preloadPrefix = "LD_PRELOAD=";

const char* ownPath = nullptr;

using Exec = int(const char*, char* const*, char* const*);
using Spawn = int(pid_t*, const char*, const void*, const void*, char* const*, char* const*);
Exec* nextExecve = nullptr;
Exec* nextExecvpe = nullptr;
Spawn* nextSpawn = nullptr;
Spawn* nextSpawnp = nullptr;

bool isStatic(const char* program)
{
    const int file = int(syscall(SYS_openat, AT_FDCWD, program, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (file < 0)
        return false;
    Elf64_Ehdr header{};
    bool found = pread(file, &header, sizeof header, 0) == sizeof header &&
                 memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64;
    for (Elf64_Half index = 0; found && index < header.e_phnum; ++index) {
        Elf64_Phdr segment{};
        found = pread(file, &segment, sizeof segment, off_t(header.e_phoff + index * sizeof segment)) > 0 &&
                segment.p_type != PT_INTERP;
    }
    close(file);
    return found;
}

/// All is on the stack, since this can run after vfork.
template <typename Call>
int traced(const char* program, char* const* environment, Call call)
{
    if (ownPath == nullptr)
        return call(environment);
    if (settings.notesFiles && settings.mode != Mode::Observe && strchr(program, '/') != nullptr && isStatic(program))
        notePath(RecordKind::Opaque, AT_FDCWD, program);

    std::size_t count = 0;
    while (environment != nullptr && environment[count] != nullptr)
        ++count;
    auto** variables = static_cast<char**>(alloca((count + 3) * sizeof(char*)));
    const char* others = "";
    bool hasLibrary = false;
    bool hasFolder = false;
    std::size_t size = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const std::string_view variable = environment[index];
        hasFolder |= variable.substr(0, variable.find('=')) == folderVariable;
        if (variable.starts_with(preloadPrefix) && variable.find(ownPath) == variable.npos) {
            others = environment[index] + preloadPrefix.size();
            continue;
        }
        hasLibrary |= variable.starts_with(preloadPrefix);
        variables[size++] = environment[index];
    }
    const std::size_t room = strlen(others) + strlen(ownPath) + strlen(settings.folder) + 32;
    if (!hasLibrary) {
        variables[size] = static_cast<char*>(alloca(room));
        snprintf(variables[size++], room, "LD_PRELOAD=%s%s%s", others, *others != '\0' ? ":" : "", ownPath);
    }
    if (!hasFolder) {
        variables[size] = static_cast<char*>(alloca(room));
        snprintf(variables[size++], room, "%s=%s", folderVariable, settings.folder);
    }
    variables[size] = nullptr;
    return call(variables);
}

} // namespace

void followChildren()
{
    // Looked up now, since dlsym is not safe after a fork.
    nextFunction(nextExecve, "execve");
    nextFunction(nextExecvpe, "execvpe");
    if (Dl_info library{}; dladdr(static_cast<void*>(&ownPath), &library) != 0)
        ownPath = library.dli_fname;
}

CUATLAS_HOOK(int, hookExecve, "execve", const char* program, char* const* arguments, char* const* environment)
{
    return traced(program, environment,
                  [&](char* const* used) { return nextFunction(nextExecve, "execve")(program, arguments, used); });
}

CUATLAS_HOOK(int, hookExecvpe, "execvpe", const char* program, char* const* arguments, char* const* environment)
{
    return traced(program, environment,
                  [&](char* const* used) { return nextFunction(nextExecvpe, "execvpe")(program, arguments, used); });
}

CUATLAS_HOOK(int, hookExecv, "execv", const char* program, char* const* arguments)
{
    return hookExecve(program, arguments, environ);
}

CUATLAS_HOOK(int, hookExecvp, "execvp", const char* program, char* const* arguments)
{
    return hookExecvpe(program, arguments, environ);
}

CUATLAS_HOOK(int, hookSpawn, "posix_spawn", pid_t* child, const char* program, const void* actions,
             const void* attributes, char* const* arguments, char* const* environment)
{
    return traced(program, environment, [&](char* const* used) {
        return nextFunction(nextSpawn, "posix_spawn")(child, program, actions, attributes, arguments, used);
    });
}

CUATLAS_HOOK(int, hookSpawnp, "posix_spawnp", pid_t* child, const char* program, const void* actions,
             const void* attributes, char* const* arguments, char* const* environment)
{
    return traced(program, environment, [&](char* const* used) {
        return nextFunction(nextSpawnp, "posix_spawnp")(child, program, actions, attributes, arguments, used);
    });
}

} // namespace cuatlas::preload
