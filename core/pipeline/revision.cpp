#include "core/pipeline/revision.h"

#include "core/base/text.h"
#include "core/build/file_kinds.h"
#include "core/build/folder.h"
#include "core/build/project.h"
#include "core/compiler/cache.h"
#include "core/system/process.h"
#include "core/system/text_file.h"

#include <QTemporaryDir>

#include <fmt/core.h>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

class Repository {
public:
    Repository(std::string folder, const std::stop_token& stop) : m_folder(std::move(folder)), m_stop(stop) {}

    /// Empty where git has no answer.
    std::string lookUp(const Words& arguments) const
    {
        const ProcessResult result = run(Words{"rev-parse"} + arguments);
        return result.succeeded() ? result.output.substr(0, result.output.rfind('\n')) : "";
    }

    std::string commitOf(const std::string& revision) const
    {
        // In two steps, since ":/text" would take a suffix for more of its text.
        const std::string object = lookUp({"--verify", "--quiet", "--end-of-options", revision});
        return object.empty() ? "" : lookUp({"--verify", "--quiet", object + "^{commit}"});
    }

    /// Through an index of our own, since `git archive` leaves out what is marked export-ignore.
    void checkOut(const std::string& commit, const fs::path& target, const std::string& index) const
    {
        std::error_code ignored;
        fs::create_directories(target, ignored);
        fs::remove(index, ignored);
        mustRun({"read-tree", "--no-recurse-submodules", commit}, index);
        mustRun({"checkout-index", "--all", "--prefix=" + target.string() + "/"}, index);
        const std::string entries = mustRun({"ls-files", "--stage", "-z"}, index);
        for (const std::string_view entry : split(entries, {"\0", 1})) {
            constexpr std::string_view submoduleMode = "160000 ";
            const std::string path(after(entry, "\t"));
            if (!entry.starts_with(submoduleMode) || !fs::exists(fs::path(m_folder) / path / ".git", ignored))
                continue;
            const Repository submodule(fs::path(m_folder) / path, m_stop);
            const std::string wanted(after(entry, submoduleMode, " "));
            if (submodule.commitOf(wanted).empty())
                throw InputError(fmt::format("its submodule {} is at {}, which has not been fetched", path, wanted));
            submodule.checkOut(wanted, target / path, index);
        }
    }

private:
    ProcessResult run(const Words& arguments, const std::string& index = {}) const
    {
        // These would write into the repository, run its hooks, or leave files out.
        const Words git{"git",
                        "-c",
                        "core.splitIndex=false",
                        "-c",
                        "core.fsmonitor=false",
                        "-c",
                        "core.hooksPath=/dev/null",
                        "-c",
                        "core.sparseCheckout=false"};
        // A hook that calls us has set the last three, for what may be another repository.
        return runProcess({.arguments = git + arguments,
                           .directory = m_folder,
                           .environment = index.empty() ? Environment() : Environment{{"GIT_INDEX_FILE", index}},
                           .withoutVariables = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"},
                           .separateErrors = true},
                          m_stop);
    }

    std::string mustRun(const Words& arguments, const std::string& index) const
    {
        const ProcessResult result = run(arguments, index);
        if (!result.succeeded())
            throw InputError(fmt::format("git {} {}: {}", arguments.front(), result.failure(), trimmed(result.errors)));
        return result.output;
    }

    std::string m_folder;
    const std::stop_token& m_stop;
};

/// Git does not have the user's choices for CMake, and without them the two sides would be built differently.
void copyCMakeSettings(const fs::path& workTree, const fs::path& top, const fs::path& input)
{
    std::error_code ignored;
    for (fs::path folder = input; isWithin(folder.native(), workTree.native()); folder = folder.parent_path()) {
        if (!fs::exists(folder / "CMakeLists.txt", ignored))
            continue;
        const auto inCopy = [&](const fs::path& path) { return top / path.lexically_relative(workTree); };
        fs::copy_file(folder / "CMakeUserPresets.json", inCopy(folder) / "CMakeUserPresets.json", ignored);
        const std::string build = surveyFolder(folder).buildFolder;
        std::string cache = contentsIfAny(build + "/CMakeCache.txt");
        if (cache.empty() || !isWithin(build, workTree.native()))
            continue;
        const fs::path sources = inCopy(sourceFolderOf(build)).lexically_normal();
        constexpr std::string_view home = "CMAKE_HOME_DIRECTORY:INTERNAL=";
        const std::string setting = fmt::format("{}{}", home, after(cache, home, "\n"));
        cache = replaced(std::move(cache), setting, fmt::format("{}{}", home, sources.string()));
        fs::create_directories(inCopy(build), ignored);
        writeFile(inCopy(build) / "CMakeCache.txt", replaced(std::move(cache), build, inCopy(build).native()));
        fs::create_directory_symlink(fs::path(build) / "_deps", inCopy(build) / "_deps", ignored);
    }
}

} // namespace

RevisionCopy::~RevisionCopy() = default;

std::unique_ptr<RevisionCopy> RevisionCopy::of(const std::string& name, const std::string& other,
                                               const std::stop_token& stop)
{
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(name, ignored)))
        return nullptr;
    const std::size_t colon = name.find(':');
    const bool followsOther = colon == std::string::npos && fs::exists(other, ignored);
    const fs::path here = fs::current_path(ignored);
    fs::path input = followsOther ? fs::canonical(other, ignored) : here;
    const auto topAround = [&](const fs::path& path) {
        return Repository(fs::is_directory(path, ignored) ? path : path.parent_path(), stop)
            .lookUp({"--show-toplevel"});
    };
    std::string workTree = topAround(input);
    if (workTree.empty())
        workTree = topAround(input = here);
    if (workTree.empty())
        return nullptr;
    const Repository repository(workTree, stop);
    const std::string commit = repository.commitOf(name.substr(0, colon));
    if (commit.empty())
        throw InputError(fmt::format("there is no such file, and no such revision in {}", workTree));

    std::unique_ptr<RevisionCopy> copy(new RevisionCopy);
    copy->m_scratch = Cache::scratchFolder();
    const fs::path scratch = fs::canonical(copy->m_scratch->path().toStdString());
    copy->m_workTree = workTree;
    copy->m_top = scratch / "tree" / copy->m_workTree.filename();
    repository.checkOut(commit, copy->m_top, scratch / "index");

    // As in Git, a PATH is from the top unless it starts with a dot.
    if (const std::string path = colon == std::string::npos ? "" : name.substr(colon + 1); colon != std::string::npos)
        input = fs::weakly_canonical((path.starts_with('.') ? here : copy->m_workTree) / path, ignored);
    const auto inCopy = [&] { return copy->m_top / input.lexically_relative(workTree); };
    // A saved report or a binary that Git does not have is compared with the project.
    if (followsOther && !fs::exists(inCopy(), ignored) && !fs::is_directory(input, ignored) && !isCode(input))
        input = isWithin(here.native(), workTree) ? here : copy->m_workTree;
    if (!isWithin(input.native(), workTree) || !fs::exists(inCopy(), ignored))
        throw InputError(fmt::format("that revision has no {}. Name what to map in it as REVISION:PATH",
                                     input.lexically_relative(workTree).string()));
    copy->m_input = inCopy();
    copyCMakeSettings(copy->m_workTree, copy->m_top, input);
    return copy;
}

void RevisionCopy::applyTo(Request& request) const
{
    request.paths = {m_input};
    // assert and __FILE__ put a source's path into global memory, so the copy must spell it as the work tree does.
    const std::string map = fmt::format("-fmacro-prefix-map={}={}", m_top.string(), m_workTree.string());
    if (map.find_first_of(",'\"\\\n") != std::string::npos)
        return;
    request.alterProject = [map](Project& project) {
        for (CompileUnit& unit : project.units)
            unit.command.read(unit.command.isClang ? Words{map} : Words{"-Xcompiler", "'" + map + "'"});
    };
}

} // namespace cuatlas
