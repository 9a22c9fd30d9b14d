#include "core/pipeline/analyze.h"

#include "core/model/input_error.h"
#include "core/model/text.h"
#include "core/pipeline/inputs.h"
#include "core/pipeline/project_input.h"
#include "core/pipeline/report_input.h"
#include "core/pipeline/text_input.h"
#include "core/project/text_file.h"
#include "core/toolchain/build_system.h"
#include "core/toolchain/toolkit.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

constexpr const char* askedLinkName = "device link";

template <typename Item, typename Key>
void keepFirstOfEach(std::vector<Item>& items, Key key)
{
    std::set<decltype(key(items.front()))> seen;
    std::erase_if(items, [&](const Item& item) { return !seen.insert(key(item)).second; });
}

SnapshotPtr finished(Snapshot snapshot)
{
    std::map<std::pair<std::string, std::optional<Arch>>, int> uses;
    for (Module& module : snapshot.modules)
        if (const int use = ++uses[{module.name, module.arch}]; use > 1)
            module.name += fmt::format(" ({})", use);
    const auto itself = [](const std::string& text) { return text; };
    keepFirstOfEach(snapshot.unread, [](const Unread& unread) { return unread.input + '\n' + unread.reason; });
    keepFirstOfEach(snapshot.notes, itself);
    keepFirstOfEach(snapshot.dependencies, itself);
    // Only we write there, and that must not look like an edit.
    const std::string configured = Cache::folder() + "/projects/";
    std::erase_if(snapshot.dependencies, [&](const std::string& path) { return path.starts_with(configured); });
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

void linkAllUnits(Project& project, const std::string& name)
{
    LinkGroup link{.name = name};
    for (std::size_t unit = 0; unit < project.units.size(); ++unit) {
        project.units[unit].command.relocatable = true;
        link.inputs.push_back({unit});
    }
    project.links = {link};
}

class Analysis {
public:
    Analysis(const Request& request, const Observer& observer, const std::stop_token& stop)
        : m_job(request, observer, stop)
    {
    }

    Snapshot run()
    {
        const std::vector<Input> inputs = classifyInputs(m_job.request.paths, m_snapshot);
        m_aloneInRequest = inputs.size() == 1 && m_job.request.texts.empty();
        std::vector<InputFile> binaries;
        for (const Input& input : inputs) {
            if (input.kind == Input::Kind::Binary)
                binaries.push_back(input.file);
            else if (input.kind != Input::Kind::Source)
                attempt(input.file.name, [&] { return mapAlone(input); });
            m_snapshot.dependencies.push_back(input.file.path);
        }
        for (const PastedText& pasted : m_job.request.texts)
            attempt(pasted.name, [&] { return mapText(m_job, pasted.name, {}, decodedText(pasted.text)); });
        merge(m_snapshot, mapBinaries(m_job, binaries));
        mapLooseFiles(inputs);
        for (const Input& input : inputs)
            if (input.kind == Input::Kind::Source || (input.kind == Input::Kind::Folder && !m_snapshot.unread.empty()))
                if (const std::string project = enclosingProject(input.file.path); !project.empty())
                    m_snapshot.notes.push_back(fmt::format(
                        "{} is mapped without the flags of the project that it is in. To use them, open {}.",
                        input.file.name, project));
        return std::move(m_snapshot);
    }

private:
    void attempt(const std::string& name, const std::function<Snapshot()>& map)
    {
        try {
            merge(m_snapshot, map());
        } catch (const std::runtime_error& error) {
            m_snapshot.unread.push_back({name, error.what()});
        } catch (const std::bad_alloc&) {
            m_snapshot.unread.push_back({name, notEnoughMemory});
        }
    }

    Snapshot mapAlone(const Input& input)
    {
        const InputFile& file = input.file;
        if (input.kind == Input::Kind::Report)
            return mapReportFile(m_job, file);
        if (input.kind == Input::Kind::Text)
            return mapText(m_job, file.name, file.path, readTextFile(file.path));
        m_job.announce({"Reading the project in " + file.name});
        const BuildContext context{m_job.request.settings, m_job.cache, m_job.stop, m_snapshot.commands};
        if (input.kind == Input::Kind::CompileCommands)
            return mapBuild(loadCompileCommands(context, file.path), file.name);

        const FolderSurvey survey = surveyFolder(file.path);
        if (survey.kind == FolderSurvey::Kind::BuiltFiles)
            return mapBuiltFiles(file, "it holds no CUDA sources and no binaries with device code");
        for (const std::string& source : survey.sources)
            m_snapshot.dependencies.push_back(fs::path(source).parent_path());
        try {
            const bool loose = survey.kind == FolderSurvey::Kind::LooseSources;
            Project project =
                loose ? projectFromSources(survey.sources, file.path) : loadProject(context, file.path, survey);
            if (project.units.empty() && project.unread.empty() && !survey.sources.empty()) {
                project = projectFromSources(survey.sources, file.path);
                project.notes.emplace_back(
                    "The build runs nvcc on no file, so each .cu file is compiled with default flags.");
            }
            if (loose && !survey.innerProject.empty())
                project.notes.push_back(
                    fmt::format("This folder has no build files, so each .cu file is compiled with default flags. "
                                "To use a project's own, open its folder, such as {}.",
                                survey.innerProject));
            return mapBuild(std::move(project), file.name);
        } catch (const InputError& error) {
            m_snapshot.unread.push_back({file.name, error.what()});
            return mapBuiltFiles(file, {});
        }
    }

    Snapshot mapBuiltFiles(const InputFile& folder, const std::string& whyNone)
    {
        Snapshot snapshot = mapBinaries(m_job, binariesUnder(folder.path));
        if (snapshot.modules.empty() && snapshot.unread.empty() && !whyNone.empty())
            throw InputError(whyNone);
        return snapshot;
    }

    Snapshot mapBuild(Project project, const std::string& name, const std::vector<Arch>& builtArchs = {})
    {
        if (m_job.request.link && project.links.empty() && !project.units.empty())
            linkAllUnits(project, askedLinkName);
        if (m_job.request.alterProject)
            m_job.request.alterProject(project);
        std::function<void(Snapshot)> early;
        if (m_aloneInRequest && m_job.observer.firstArchReady)
            early = [&](Snapshot part) {
                Snapshot whole = m_snapshot;
                merge(whole, std::move(part));
                m_job.observer.firstArchReady(finished(std::move(whole)));
            };
        Snapshot snapshot = mapProject(m_job, std::move(project), builtArchs, early);
        if (snapshot.modules.empty() && snapshot.unread.empty())
            snapshot.unread.push_back({name, noDeviceCode});
        return snapshot;
    }

    bool isDamaged(const InputFile& file) const
    {
        return std::ranges::any_of(m_snapshot.unread, [&](const Unread& unread) {
            return unread.input == file.name && unread.cause == Unread::Cause::Unreadable &&
                   unread.reason != noDeviceCode;
        });
    }

    /// The sources that were named one by one, and their link with the relocatable objects if one is asked for.
    void mapLooseFiles(const std::vector<Input>& inputs)
    {
        std::set<std::string_view> namedBinaries;
        for (const Input& input : inputs)
            if (input.kind == Input::Kind::Binary)
                namedBinaries.insert(input.file.path);
        std::set<std::string> objects;
        std::set<Arch> archs;
        std::set<std::string> objectModules;
        for (const Module& module : m_snapshot.modules) {
            if (module.relocatable && !module.foundByScan && namedBinaries.contains(module.input)) {
                objects.insert(module.input);
                if (isLinkInput(module))
                    objectModules.insert(module.name);
                archs.insert(*module.arch);
            }
        }
        const bool linksObjects = m_job.request.link || (m_job.request.linkObjects && objects.size() > 1);

        Project project;
        LinkGroup link{.name = askedLinkName};
        for (const Input& input : inputs) {
            // An object with only host code still says which kernels are launched.
            if (input.kind == Input::Kind::Binary && linksObjects && !objects.empty() && !isDamaged(input.file))
                link.inputs.push_back({.file = input.file.path});
            if (input.kind != Input::Kind::Source)
                continue;
            CompileUnit unit =
                projectFromSources({input.file.path}, fs::path(input.file.path).parent_path()).units.front();
            unit.name = input.file.name;
            if (m_job.request.link) {
                unit.command.relocatable = true;
                for (const Arch arch : archs)
                    unit.command.targets.push_back({arch, arch});
                link.inputs.push_back({project.units.size()});
            }
            project.units.push_back(std::move(unit));
        }
        if (!link.inputs.empty())
            project.links.push_back(std::move(link));
        else if (objectModules.size() > 1)
            m_snapshot.notes.emplace_back(
                "These relocatable objects are each shown alone. If they are linked together "
                "they share one bank: --link maps that, as does Link in the window's Settings.");
        const std::string name = project.units.empty() ? askedLinkName : project.units.front().name;
        if (!project.units.empty() || !project.links.empty())
            attempt(name, [&] { return mapBuild(std::move(project), name, {archs.begin(), archs.end()}); });
    }

    Job m_job;
    Snapshot m_snapshot;
    bool m_aloneInRequest = false;
};

} // namespace

SnapshotPtr analyze(const Request& request, const Observer& observer, const std::stop_token& stop)
{
    Snapshot snapshot = Analysis(request, observer, stop).run();
    return stop.stop_requested() ? nullptr : finished(std::move(snapshot));
}

bool runsBuildScripts(const std::string& path)
{
    Snapshot ignored;
    try {
        return std::ranges::any_of(classifyInputs({path}, ignored), [](const Input& input) {
            return input.kind == Input::Kind::CompileCommands ||
                   (input.kind == Input::Kind::Folder && hasBuildScripts(input.file.path));
        });
    } catch (const InputError&) {
        return true;
    }
}

std::vector<InstalledToolkit> installedToolkits()
{
    std::vector<InstalledToolkit> toolkits;
    for (const std::string& nvcc : nvccCandidates()) {
        try {
            const Toolkit toolkit = describeToolkit(nvcc);
            toolkits.push_back({toolkit.folder, releaseText(toolkit.version)});
        } catch (const InputError&) {
            continue;
        }
    }
    keepFirstOfEach(toolkits, [](const InstalledToolkit& toolkit) { return fs::weakly_canonical(toolkit.folder); });
    return toolkits;
}

} // namespace cuatlas
