#pragma once

#include "core/build/build_context.h"
#include "core/build/mirror.h"
#include "core/compiler/toolkit.h"
#include "core/system/file_times.h"

namespace cuatlas {

/// Where the mirror of the project with that home lies, and the folder that it is built in.
std::string mirrorHome(const std::string& home);
std::string ownBuildFolder(const std::string& home);
/// The mirror that goes with such a build folder.
std::string mirrorBeside(const std::string& buildFolder);

/// One run of a project's build scripts, in a mirror of the project.
class ScriptRun {
public:
    /// `recipeMode` says how much of the compiling the recipes really do.
    ScriptRun(const BuildContext& context, const Toolkit& toolkit, const FolderSurvey& survey, std::string home,
              preload::Mode recipeMode);

    /// Our own build folder for this project, which outlives the run.
    std::string buildFolder() const { return ownBuildFolder(m_home); }
    std::string mirrored(const std::string& path) const;
    /// The folder of the build's top file, in the mirror.
    std::string mirroredTop() const;
    std::string realPaths(std::string text) const;

    /// Runs a step that only asks or configures, with the toolkit first on PATH.
    ProcessResult ask(Words arguments);
    /// Shortens what is recorded of the last command's output to this.
    void keepOfLastOutput(std::string output) { m_records.back().output = std::move(output); }
    /// Whether the user lets the recipes run. If so they are told, and if not the answer says what it lacks.
    bool mayRunRecipes();
    /// Runs the build itself, with the GPU hidden, and adds the commands that it starts to the answer.
    ProcessResult watch(Words arguments, const Environment& environment = {});
    /// `reason` says what to do next.
    void fail(const std::string& reason, std::string_view output = {});
    /// True, and fails the run, where the program was not found.
    bool lacks(const ProcessResult& ran, const std::string& program);

    /// What the script has learnt. Its commands may have the mirror's paths.
    BuildAnswer answer;

    /// Ends the run, and gives the answer its real paths and its inputs.
    void finish();
    /// The build wanted something of a placeholder, or may have failed for lack of the real thing.
    bool needsMoreBuilt() const;
    /// A program ran whose reads cannot be seen, or nothing could be watched.
    bool hasUnknownInputs() const { return m_hasUnknownInputs; }
    const std::vector<CommandRecord>& records() const { return m_records; }

private:
    ProcessResult run(ProcessRequest request, const Trace& trace);
    void addInputs(const Journal& journal);

    const BuildContext& m_context;
    const Toolkit& m_toolkit;
    const FolderSurvey& m_survey;
    std::string m_home;
    preload::Mode m_recipeMode;
    std::chrono::system_clock::time_point m_started = markFileTime();
    std::optional<Mirror> m_mirror;
    Trace m_scripts;
    Trace m_recipes;
    std::vector<CommandRecord> m_records;
    bool m_placeholderMattered = false;
    bool m_hasUnknownInputs = false;
};

/// Whether the recipes may run, by the user's word and the kernel's means.
bool consentsToRecipes(const BuildSettings& settings);

} // namespace cuatlas
