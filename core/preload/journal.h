#pragma once

#include "protocol.h"

#include <dlfcn.h>

#include <climits>
#include <string>
#include <vector>

namespace cuatlas::preload {

/// Plain data that starts as zeros, since another library's constructor can call a hook before ours has run.
struct Settings {
    /// Empty while this process is not traced.
    char folder[PATH_MAX];
    char text[4 * PATH_MAX];
    Mode mode;
    const char* nvcc;
    const char* devices;
    /// Ends with a null.
    const char* overlays[4];
    bool notesFiles;
    bool isBuildTool;

    bool isActive() const { return folder[0] != '\0'; }
    bool isInCopy() const { return mode == Mode::SkipAll || mode == Mode::SkipCuda || mode == Mode::SkipNone; }
};

extern Settings settings;

/// False where nothing is being traced, as in a server that outlives the build.
bool loadSettings();

using PathBuffer = char[PATH_MAX];

// These two allocate nothing and keep errno, so a hook may call them after vfork or in a signal handler.

/// Without "." and "..". False where it is too long.
bool makeAbsolute(int folder, const char* path, PathBuffer& absolute);
void notePath(RecordKind kind, int folder, const char* path);

void note(RecordKind kind, const std::vector<std::string>& fields);

/// Empty where it cannot be read.
std::string contentsOf(const std::string& path);
void writeContents(const std::string& path, std::string_view contents, unsigned permissions);

/// The function that a hook stands before: libc's, or that of another preloaded library.
template <typename Function>
Function* nextFunction(Function*& found, const char* name)
{
    if (found == nullptr)
        found = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
    return found;
}

} // namespace cuatlas::preload

/// Declares `hook`, and exports it under libc's `name`, whose own declaration differs from release to release.
#define CUATLAS_HOOK(Result, hook, name, ...)                                                                          \
    extern "C" [[gnu::visibility("default")]] Result hook(__VA_ARGS__) asm(name);                                      \
    Result hook(__VA_ARGS__)
