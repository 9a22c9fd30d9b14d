#include "journal.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cuatlas::preload {

Settings settings;

namespace {

/// Past the hooks.
int openDirectly(const char* path, int flags, unsigned permissions = 0)
{
    return int(syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, permissions));
}

/// The file is not kept open, since the program may close any descriptor, or count on its number.
void append(const char* record, std::size_t size)
{
    char path[PATH_MAX + 16];
    stpcpy(stpcpy(path, settings.folder), journalFile);
    if (const int file = openDirectly(path, O_WRONLY | O_APPEND); file >= 0) {
        syscall(SYS_write, file, record, size);
        syscall(SYS_close, file);
    }
}

bool isUnder(std::string_view path, std::initializer_list<std::string_view> folders)
{
    for (const std::string_view folder : folders)
        if (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'))
            return true;
    return false;
}

bool decidesNothing(std::string_view path)
{
    if (isUnder(path, {"/proc", "/sys", "/dev/fd", "/dev/null", "/dev/tty", "/dev/stdin", "/dev/urandom"}))
        return true;
    // For the user's build and for a compile, speed counts for more than a change to the system's own files.
    return (settings.mode == Mode::Observe || settings.mode == Mode::Compile) &&
           isUnder(path, {"/usr/include", "/usr/lib", "/usr/share", "/usr/bin", "/lib", "/bin", "/etc"});
}

} // namespace

bool loadSettings()
{
    const char* folder = getenv(folderVariable);
    if (folder == nullptr || strlen(folder) >= sizeof settings.folder)
        return false;
    const std::string text = contentsOf(folder + std::string(settingsFile));
    if (text.empty() || text.size() >= sizeof settings.text)
        return false;
    text.copy(settings.text, text.size());
    const char* field = settings.text;
    const auto next = [&] { return field += strlen(field) + 1; };
    settings.mode = Mode(*field);
    settings.nvcc = next();
    settings.devices = next();
    for (std::size_t index = 0; index + 1 < std::size(settings.overlays) && *next() != '\0'; ++index)
        settings.overlays[index] = field;
    stpcpy(settings.folder, folder);
    return true;
}

bool makeAbsolute(int folder, const char* path, PathBuffer& absolute)
{
    long size = 0;
    if (*path != '/') {
        const int error = errno;
        if (folder == AT_FDCWD) {
            size = syscall(SYS_getcwd, absolute, sizeof absolute) - 1;
        } else {
            char link[32];
            snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
            size = readlink(link, absolute, sizeof absolute);
        }
        errno = error;
        if (size <= 0 || *absolute != '/')
            return false;
        size -= long(size == 1);
    }
    if (size + strlen(path) + 2 >= sizeof absolute)
        return false;
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view part = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(part.size() + 1, rest.size()));
        if (part == "..") {
            while (size > 0 && absolute[--size] != '/') {
            }
        } else if (!part.empty() && part != ".") {
            absolute[size++] = '/';
            size += long(part.copy(absolute + size, part.size()));
        }
    }
    if (size == 0)
        absolute[size++] = '/';
    absolute[size] = '\0';
    return true;
}

void notePath(RecordKind kind, int folder, const char* path)
{
    struct {
        std::uint32_t size;
        char kind[2];
        PathBuffer path;
    } record;
    if (!makeAbsolute(folder, path, record.path) || decidesNothing(record.path))
        return;
    const int error = errno;
    record.kind[0] = char(kind);
    record.kind[1] = '\0';
    record.size = std::uint32_t(sizeof record.kind + strlen(record.path) + 1);
    append(reinterpret_cast<const char*>(&record), sizeof record.size + record.size);
    errno = error;
}

void note(RecordKind kind, const std::vector<std::string>& fields)
{
    std::string record(sizeof(std::uint32_t), '\0');
    record += {char(kind), '\0'};
    for (const std::string& field : fields)
        record.append(field.c_str()).push_back('\0'); // NOLINT(readability-redundant-string-cstr): cut at a zero
    const auto size = std::uint32_t(record.size() - sizeof(std::uint32_t));
    memcpy(record.data(), &size, sizeof size);
    append(record.data(), record.size());
}

std::string contentsOf(const std::string& path)
{
    std::string contents;
    const int file = openDirectly(path.c_str(), O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return contents;
    // Reading a pipe would take its bytes from the program. It has no end to seek.
    if (const off_t size = lseek(file, 0, SEEK_END); size > 0 && size < INT_MAX) {
        contents.resize(std::size_t(size));
        if (pread(file, contents.data(), contents.size(), 0) != size)
            contents.clear();
    }
    close(file);
    return contents;
}

void writeContents(const std::string& path, std::string_view contents, unsigned permissions)
{
    const int file = openDirectly(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, permissions);
    if (file < 0)
        return;
    if (write(file, contents.data(), contents.size()) != std::ssize(contents))
        unlink(path.c_str());
    close(file);
}

} // namespace cuatlas::preload
