#include "core/build/current_objects.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/build_records.h"
#include "core/build/command_reader.h"
#include "core/build/folder.h"
#include "core/build/input_changes.h"
#include "core/build/mirror.h"
#include "core/build/script_run.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <QTemporaryDir>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;
using FileTime = std::chrono::system_clock::time_point;

/// A unit, and the object that the user's build makes of it with the same command.
struct Candidate {
    std::size_t unit = 0;
    /// From the top of the build folder.
    std::string object;
    /// The build folder that the unit's own command is for: the user's, or that of our copy.
    std::string ownFolder;
    /// Where the user's build runs the compiler.
    std::string directory;
    /// What make would rebuild it for, besides its sources.
    Words rules;
    /// The file that lists its inputs. Empty where ninja has them in its records.
    std::string listOfInputs;
};

/// No record tells whether the build was run with the same values.
bool environmentShapesCode()
{
    return std::ranges::any_of(compilerEnvironment(), [](const auto& variable) {
        return variable.first.ends_with("_FLAGS") && !variable.second.empty();
    });
}

/// "CMakeFiles/app.dir" for "CMakeFiles/app.dir/src/main.cu.o".
std::string targetFolderOf(const std::string& object)
{
    const std::size_t end = object.find(".dir/", object.rfind("CMakeFiles/"));
    return end == std::string::npos ? "" : object.substr(0, end + 4);
}

/// Then it could not be found in a command.
bool isQuotedByShell(const std::string& object)
{
    return object.find_first_of("'\"\\$`") != std::string::npos;
}

class BuildFolder {
public:
    BuildFolder(const BuildContext& context, const Project& project, std::string path)
        : m_context(context), m_project(project), m_path(std::move(path)), m_usesNinja(usesNinja(m_path))
    {
    }

    void addTo(BuildState& state)
    {
        std::vector<Candidate> made;
        Words objects;
        for (Candidate& candidate : candidates()) {
            const std::string object = resolvedPath(m_path, candidate.object);
            // nvcc lists the inputs first. ninja removes that list once the object is made.
            if (modifiedAt(object + ".d") > modifiedAt(object)) {
                state.failed.insert(candidate.unit);
            } else if (modifiedAt(object)) {
                objects.push_back(candidate.object);
                made.push_back(std::move(candidate));
            }
        }
        if (made.empty())
            return;
        std::map<std::string, Words> recorded = inputsInNinjasRecords(m_context, m_path, objects);
        const std::string due = m_usesNinja ? commandsDueFor(objects) : "";
        for (const Candidate& candidate : made) {
            const CompileUnit& unit = m_project.units[candidate.unit];
            CurrentObject object{resolvedPath(m_path, candidate.object)};
            for (const std::string& input :
                 candidate.listOfInputs.empty() ? recorded[candidate.object] : inputsListedIn(candidate.listOfInputs))
                object.inputs.push_back(resolvedPath(candidate.directory, input));
            const std::optional<FileTime> start = startOf(candidate);
            if (start && !contains(due, candidate.object) && std::ranges::count(object.inputs, unit.path) > 0 &&
                m_changes.areAsTheyWere(object.inputs + candidate.rules, *start) &&
                !m_changes.mayFindOthers(object.inputs, *start) && searchesSameFolders(candidate, *start) &&
                hasSameGeneratedFiles(candidate, object))
                state.current.emplace(candidate.unit, std::move(object));
        }
    }

private:
    std::vector<Candidate> candidates() const
    {
        std::vector<Candidate> found;
        std::multimap<std::string_view, std::size_t> bySource;
        for (std::size_t index = 0; index < m_project.units.size(); ++index) {
            const CompileUnit& unit = m_project.units[index];
            if (unit.buildFolder != m_path)
                continue;
            if (const std::string script = findCudaScriptOf(unit.object); script.empty())
                bySource.emplace(unit.path, index);
            else if (auto candidate = matchScript(index, script))
                found.push_back(std::move(*candidate));
        }
        if (bySource.empty())
            return found;
        const Project built = projectFromCommands(compilesIn(m_context, m_path), m_project.root);
        for (const CompileUnit& theirs : built.units)
            for (auto [entry, last] = bySource.equal_range(theirs.path); entry != last; ++entry)
                if (auto candidate = match(entry->second, theirs))
                    found.push_back(std::move(*candidate));
        return found;
    }

    /// FindCUDA works out the command in a script, so the user's must be that of our copy.
    std::optional<Candidate> matchScript(std::size_t index, const std::string& ownScript) const
    {
        const CompileUnit& unit = m_project.units[index];
        const std::string own = enclosingBuildFolder(unit.object);
        if (own.empty() || own == m_path)
            return std::nullopt;
        const std::string script = m_path + ownScript.substr(own.size());
        Candidate candidate{index, nameWithin(own, unit.object), own, m_path, {script}};
        const std::string object = resolvedPath(m_path, candidate.object);
        candidate.listOfInputs = object + ".depend";
        if (isQuotedByShell(candidate.object) || findCudaScriptOf(object) != script ||
            inUsersPaths(candidate, contentsIfAny(ownScript)) != contentsIfAny(script))
            return std::nullopt;
        return candidate;
    }

    /// A text of our copy of the build, as the user's build would have written it.
    std::string inUsersPaths(const Candidate& candidate, std::string text) const
    {
        const std::string mirror = mirrorBeside(candidate.ownFolder);
        return replaced(unmirrored(std::move(text), mirror), candidate.ownFolder, m_path);
    }

    std::optional<Candidate> match(std::size_t index, const CompileUnit& theirs) const
    {
        const CompileUnit& unit = m_project.units[index];
        const std::string object = nameWithin(m_path, theirs.object);
        if (!unit.object.ends_with("/" + object) || isQuotedByShell(object))
            return std::nullopt;
        Candidate candidate{index, object, unit.object.substr(0, unit.object.size() - object.size() - 1),
                            theirs.command.directory};
        CudaCommand ours = unit.command;
        for (std::string& flag : ours.flags)
            flag = replaced(flag, candidate.ownFolder, m_path);
        const auto shapeOf = [](const CudaCommand& it) {
            return std::tie(it.compiler, it.flags, it.targets, it.archKeyword, it.relocatable, it.linkTimeOptimised);
        };
        if (shapeOf(ours) != shapeOf(theirs.command))
            return std::nullopt;
        candidate.rules = theirs.command.responseFiles;
        if (m_usesNinja)
            return candidate;
        candidate.listOfInputs = resolvedPath(m_path, object) + ".d";
        for (const char* rules : {"/flags.make", "/build.make"})
            candidate.rules.push_back(resolvedPath(m_path, targetFolderOf(object) + rules));
        return candidate;
    }

    /// ninja also knows whether a command has changed since it ran.
    std::string commandsDueFor(const Words& objects) const
    {
        // Given build.ninja itself, a dry run ends at the step that checks whether to generate it again.
        const auto scratch = Cache::scratchFolder();
        const std::string rules = scratch->filePath("rules.ninja").toStdString();
        writeFile(rules, "include build.ninja\n");
        const ProcessResult due = askBuildTool(m_context, m_path, Words{"-f", rules, "-n", "-v"} + objects);
        if (!due.succeeded())
            throw InputError(due.failure());
        return due.output;
    }

    /// When its compile began, since a source may have been saved while that ran.
    std::optional<FileTime> startOf(const Candidate& candidate)
    {
        const std::string& object = candidate.object;
        const std::string path = resolvedPath(m_path, object);
        // FindCUDA leaves an unchanged list alone, so that time can be too early, but never too late.
        if (!m_usesNinja)
            return modifiedAt(candidate.listOfInputs);
        // A line has the start and the end in milliseconds, a time stamp, the output and a hash.
        const std::string log = m_durations.empty() ? contentsIfAny(m_path + "/.ninja_log") : "";
        for (const std::string_view line : linesOf(log))
            if (const auto fields = split(line, "\t"); fields.size() == 5)
                m_durations[std::string(fields[3])] =
                    std::chrono::milliseconds(parseNumber(fields[1]).value_or(0) - parseNumber(fields[0]).value_or(0));
        const std::optional<FileTime> end = modifiedAt(path);
        return end && m_durations.contains(object) ? std::optional(*end - m_durations[object]) : std::nullopt;
    }

    bool searchesSameFolders(const Candidate& candidate, FileTime start)
    {
        const CudaCommand& command = m_project.units[candidate.unit].command;
        return std::ranges::all_of(command.includeFolders, [&](const std::string& folder) {
            return m_changes.redirectionOf(inUsersPaths(candidate, resolvedPath(command.directory, folder))) <= start;
        });
    }

    /// Where the unit is from our copy of the build, that has generated its own.
    bool hasSameGeneratedFiles(const Candidate& candidate, const CurrentObject& object) const
    {
        const Words& overlays = m_project.units[candidate.unit].command.overlays;
        return std::ranges::all_of(object.inputs, [&](const std::string& input) {
            std::string own =
                input.starts_with(m_path + "/") ? candidate.ownFolder + input.substr(m_path.size()) : input;
            if (std::error_code ignored; !overlays.empty() && fs::exists(overlays.front() + own, ignored))
                own.insert(0, overlays.front());
            return own == input ||
                   (modifiedAt(own) && inUsersPaths(candidate, contentsIfAny(own)) == contentsIfAny(input));
        });
    }

    const BuildContext& m_context;
    const Project& m_project;
    std::string m_path;
    bool m_usesNinja;
    std::map<std::string, std::chrono::milliseconds> m_durations;
    InputChanges m_changes{m_project.root, m_path};
};

} // namespace

BuildState buildStateOf(const BuildContext& context, const Project& project)
{
    BuildState state;
    if (!context.settings.extraFlags.empty() || !context.settings.toolkit.empty() || environmentShapesCode())
        return state;
    std::set<std::string> folders;
    for (const CompileUnit& unit : project.units)
        if (!unit.buildFolder.empty())
            folders.insert(unit.buildFolder);
    for (const std::string& folder : folders) {
        try {
            BuildFolder(context, project, folder).addTo(state);
        } catch (const InputError&) {
            // Records that cannot be read prove nothing, so its units are compiled.
        }
    }
    return state;
}

} // namespace cuatlas
