#include "core/build/build_inputs.h"

#include "core/base/text.h"
#include "core/build/file_kinds.h"
#include "core/compiler/cache.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <filesystem>

#include <sys/stat.h>
#include <unistd.h>

namespace cuatlas {
namespace {

std::string listingStamp(const std::string& folder)
{
    static const QRegularExpression incidental(R"(^[.#]|~$|^__pycache__$|\.(html|png|svg|csv|sarif|md|patch)$)");
    std::set<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        if (std::string name = entry->path().filename();
            !isBuildProduct(name) && !QString::fromStdString(name).contains(incidental))
            names.insert(std::move(name));
    return Cache::keyOf({names.begin(), names.end()});
}

} // namespace

BuildInput BuildInput::asItIs(Kind kind, const std::string& path)
{
    constexpr off_t largestHashed = 4 << 20;
    BuildInput input{kind, path};
    struct stat status {};
    // To a recording, a program that turns up is one more product of the build.
    if (stat(path.c_str(), &status) != 0 || (kind == Kind::Text && (!S_ISREG(status.st_mode) || isElfFile(path))))
        return input;
    if (kind == Kind::Listing)
        input.stamp = listingStamp(path);
    else if (kind == Kind::Existence || !S_ISREG(status.st_mode))
        input.stamp = "exists";
    else if (kind == Kind::Text && status.st_size <= largestHashed)
        input.stamp = Cache::keyOf({contentsIfAny(path)});
    else
        input.stamp =
            fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return input;
}

Words pathsToWatch(const std::vector<BuildInput>& inputs)
{
    Words paths;
    for (const BuildInput& input : inputs) {
        const bool onlyExists = input.stamp == "exists";
        // A search for a package or a module tries thousands of places.
        const bool isFarShot = input.stamp.empty() && access(resolvedPath(input.path, "..").c_str(), F_OK) != 0;
        if (!onlyExists && !isFarShot && !isSystemPath(input.path + "/") && !isBuildProduct(input.path) &&
            !contains(input.path, "/lib/python") && !contains(input.path, "/share/cmake"))
            paths.push_back(input.path);
    }
    return paths;
}

Environment lastingEnvironment()
{
    static const QRegularExpression passing(
        "^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|DISPLAY|WINDOWID|XAUTHORITY|STY|COLORTERM|MAKEFLAGS|MFLAGS|MAKELEVEL|"
        "(TERM|TMUX|SSH_|WAYLAND_|DBUS_|XDG_SESSION|QT_|VSCODE_|KONSOLE_|GNOME_TERMINAL|CUATLAS_).*)$");
    Environment environment;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        const std::string_view text = *variable;
        if (const std::string name(text.substr(0, text.find('='))); !QString::fromStdString(name).contains(passing))
            environment[name] = after(text, "=");
    }
    return environment;
}

} // namespace cuatlas
