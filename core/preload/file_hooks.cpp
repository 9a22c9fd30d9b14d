// Notes which files a process reads or looks for, and shows a compile of ours the files that a build generated.

#include "journal.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace cuatlas::preload {
namespace {

/// 0 where there is nothing.
mode_t typeOf(int folder, const char* path)
{
    struct stat status {};
    return syscall(SYS_newfstatat, folder, path, &status, 0) == 0 ? status.st_mode & S_IFMT : 0;
}

/// An overlay holds files at their real paths under itself. Its files hide the real ones, and its folders stand in
/// for those that do not exist. The compiler goes on spelling the real path, which an assert stores in device memory.
const char* throughOverlays(int folder, const char* path, PathBuffer& chosen)
{
    PathBuffer absolute;
    if (!makeAbsolute(folder, path, absolute))
        return path;
    const char* real = absolute;
    for (const char* const* overlay = settings.overlays; *overlay != nullptr; ++overlay)
        if (const std::size_t size = strlen(*overlay); strncmp(real, *overlay, size) == 0 && real[size] == '/')
            real += size;
    const auto isInOverlay = [&](mode_t type) {
        for (const char* const* overlay = settings.overlays; *overlay != nullptr; ++overlay)
            if (snprintf(chosen, sizeof chosen, "%s%s", *overlay, real) < PATH_MAX && typeOf(AT_FDCWD, chosen) == type)
                return true;
        return false;
    };
    if (isInOverlay(S_IFREG))
        return chosen;
    if (typeOf(folder, path) != 0)
        return path;
    if (typeOf(AT_FDCWD, real) == 0)
        return isInOverlay(S_IFDIR) ? chosen : path;
    stpcpy(chosen, real);
    return chosen;
}

bool failed(int result)
{
    return result < 0;
}

bool failed(const void* result)
{
    return result == nullptr;
}

/// Makes a `call` that only reads `path`.
template <typename Call>
auto reading(RecordKind kind, int folder, const char* path, Call call)
{
    if (!settings.notesFiles || path == nullptr || *path == '\0')
        return call(path);
    PathBuffer chosen;
    const int error = errno;
    const char* used = settings.overlays[0] != nullptr ? throughOverlays(folder, path, chosen) : path;
    errno = error;
    const auto result = call(used);
    if (failed(result) && (errno == ENOENT || errno == ENOTDIR))
        notePath(RecordKind::Missing, folder, path);
    else if (!failed(result) && settings.mode != Mode::Compile)
        notePath(kind, folder, path);
    return result;
}

template <typename Call>
int opening(int folder, const char* path, int flags, Call call)
{
    if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT) != 0)
        return call(path);
    return reading((flags & O_DIRECTORY) != 0 ? RecordKind::Listed : RecordKind::Read, folder, path, call);
}

template <typename Call>
auto probing(int folder, const char* path, Call call)
{
    return reading(settings.isBuildTool ? RecordKind::Considered : RecordKind::Probed, folder, path, call);
}

mode_t permissionsIn(int flags, va_list arguments)
{
    return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

} // namespace

// The names of the hooks cannot be in parentheses.
// NOLINTBEGIN(bugprone-macro-parentheses)

#define CUATLAS_NEXT(name, ...)                                                                                        \
    static __VA_ARGS__ = nullptr;                                                                                      \
    nextFunction(next, #name)

#define CUATLAS_HOOK_OPEN(name)                                                                                        \
    CUATLAS_HOOK(int, hook_##name, #name, const char* path, int flags, ...)                                            \
    {                                                                                                                  \
        CUATLAS_NEXT(name, int (*next)(const char*, int, ...));                                                        \
        va_list arguments;                                                                                             \
        va_start(arguments, flags);                                                                                    \
        const mode_t permissions = permissionsIn(flags, arguments);                                                    \
        va_end(arguments);                                                                                             \
        return opening(AT_FDCWD, path, flags, [&](const char* used) { return next(used, flags, permissions); });       \
    }

#define CUATLAS_HOOK_OPEN_AT(name)                                                                                     \
    CUATLAS_HOOK(int, hook_##name, #name, int folder, const char* path, int flags, ...)                                \
    {                                                                                                                  \
        CUATLAS_NEXT(name, int (*next)(int, const char*, int, ...));                                                   \
        va_list arguments;                                                                                             \
        va_start(arguments, flags);                                                                                    \
        const mode_t permissions = permissionsIn(flags, arguments);                                                    \
        va_end(arguments);                                                                                             \
        return opening(folder, path, flags, [&](const char* used) { return next(folder, used, flags, permissions); }); \
    }

#define CUATLAS_HOOK_FOPEN(name)                                                                                       \
    CUATLAS_HOOK(FILE*, hook_##name, #name, const char* path, const char* how)                                         \
    {                                                                                                                  \
        CUATLAS_NEXT(name, FILE* (*next)(const char*, const char*));                                                   \
        const auto call = [&](const char* used) { return next(used, how); };                                           \
        return *how == 'r' && strchr(how, '+') == nullptr ? reading(RecordKind::Read, AT_FDCWD, path, call)            \
                                                          : call(path);                                                \
    }

/// For those that take a path and one thing more.
#define CUATLAS_HOOK_PROBE(name, Second)                                                                               \
    CUATLAS_HOOK(int, hook_##name, #name, const char* path, Second second)                                             \
    {                                                                                                                  \
        CUATLAS_NEXT(name, int (*next)(const char*, Second));                                                          \
        return probing(AT_FDCWD, path, [&](const char* used) { return next(used, second); });                          \
    }

#define CUATLAS_HOOK_PROBE_AT(name, Third)                                                                             \
    CUATLAS_HOOK(int, hook_##name, #name, int folder, const char* path, Third third, int flags)                        \
    {                                                                                                                  \
        CUATLAS_NEXT(name, int (*next)(int, const char*, Third, int));                                                 \
        return probing(folder, path, [&](const char* used) { return next(folder, used, third, flags); });              \
    }

/// What programs built for a glibc before 2.33 call. A later one may hide them from dlsym.
#define CUATLAS_HOOK_OLD_STAT(name, flags)                                                                             \
    CUATLAS_HOOK(int, hook_##name, #name, int version, const char* path, void* status)                                 \
    {                                                                                                                  \
        CUATLAS_NEXT(name, int (*next)(int, const char*, void*));                                                      \
        return probing(AT_FDCWD, path, [&](const char* used) {                                                         \
            return next != nullptr ? next(version, used, status)                                                       \
                                   : int(syscall(SYS_newfstatat, AT_FDCWD, used, status, flags));                      \
        });                                                                                                            \
    }

CUATLAS_HOOK_OPEN(open)
CUATLAS_HOOK_OPEN(open64)
CUATLAS_HOOK_OPEN(__open_2)
CUATLAS_HOOK_OPEN(__open64_2)
CUATLAS_HOOK_OPEN_AT(openat)
CUATLAS_HOOK_OPEN_AT(openat64)
CUATLAS_HOOK_OPEN_AT(__openat_2)
CUATLAS_HOOK_OPEN_AT(__openat64_2)
CUATLAS_HOOK_FOPEN(fopen)
CUATLAS_HOOK_FOPEN(fopen64)
CUATLAS_HOOK_PROBE(stat, void*)
CUATLAS_HOOK_PROBE(stat64, void*)
CUATLAS_HOOK_PROBE(lstat, void*)
CUATLAS_HOOK_PROBE(lstat64, void*)
CUATLAS_HOOK_PROBE(access, int)
CUATLAS_HOOK_PROBE(eaccess, int)
CUATLAS_HOOK_PROBE_AT(fstatat, void*)
CUATLAS_HOOK_PROBE_AT(fstatat64, void*)
CUATLAS_HOOK_PROBE_AT(faccessat, int)
CUATLAS_HOOK_OLD_STAT(__xstat, 0)
CUATLAS_HOOK_OLD_STAT(__xstat64, 0)
CUATLAS_HOOK_OLD_STAT(__lxstat, AT_SYMLINK_NOFOLLOW)
CUATLAS_HOOK_OLD_STAT(__lxstat64, AT_SYMLINK_NOFOLLOW)

CUATLAS_HOOK(int, hookStatx, "statx", int folder, const char* path, int flags, unsigned mask, void* status)
{
    CUATLAS_NEXT(statx, int (*next)(int, const char*, int, unsigned, void*));
    return probing(folder, path, [&](const char* used) { return next(folder, used, flags, mask, status); });
}

CUATLAS_HOOK(DIR*, hookOpendir, "opendir", const char* path)
{
    CUATLAS_NEXT(opendir, DIR * (*next)(const char*));
    return reading(RecordKind::Listed, AT_FDCWD, path, next);
}

CUATLAS_HOOK(FILE*, hookFreopen, "freopen", const char* path, const char* how, FILE* stream)
{
    CUATLAS_NEXT(freopen, FILE * (*next)(const char*, const char*, FILE*));
    const auto call = [&](const char* used) { return next(used, how, stream); };
    return *how == 'r' && strchr(how, '+') == nullptr ? reading(RecordKind::Read, AT_FDCWD, path, call) : call(path);
}

// NOLINTEND(bugprone-macro-parentheses)

} // namespace cuatlas::preload
