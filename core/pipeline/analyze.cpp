#include "core/pipeline/analyze.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/build_system.h"
#include "core/build/file_kinds.h"
#include "core/build/selection.h"
#include "core/build/watched_command.h"
#include "core/compiler/toolkit.h"
#include "core/input/formats.h"
#include "core/input/inputs.h"
#include "core/input/jit_cache.h"
#include "core/model/gpu_support.h"
#include "core/source/project_run.h"
#include "core/system/text_file.h"
#include "core/system/write_fence.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cuatlas {
namespace {

template <typename Item, typename Key>
void keepFirstOfEach(std::vector<Item>& items, Key key)
{
    std::set<decltype(key(items.front()))> seen;
    std::erase_if(items, [&](const Item& item) { return !seen.insert(key(item)).second; });
}

SnapshotPtr finished(Snapshot snapshot)
{
    makeNamesUnique(snapshot.modules);
    const auto itself = [](const std::string& text) { return text; };
    keepFirstOfEach(snapshot.unread, [](const Unread& unread) { return unread.input + '\n' + unread.reason; });
    std::ranges::stable_sort(snapshot.failures, {}, &Failure::kind);
    keepFirstOfEach(snapshot.failures, [](const Failure& it) {
        // A link that fails for one architecture mostly fails alike for the others.
        return std::tuple(it.kind, it.module, it.symbol, it.size, it.symbol.empty() ? it.arch : std::nullopt);
    });
    keepFirstOfEach(snapshot.notes, itself);
    keepFirstOfEach(snapshot.dependencies, itself);
    // Only we write there, and that must not look like an edit.
    const std::string configured = Cache::folder() + "/projects/";
    std::erase_if(snapshot.dependencies, [&](const std::string& path) { return path.starts_with(configured); });
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

/// One file may then have been compiled before an edit of a header, and another after it.
bool mayMixVersions(const Snapshot& snapshot)
{
    return std::ranges::count(snapshot.unread, Unread::Detail::EditedWhileCompiled, &Unread::detail) > 0;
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
            attempt(pasted.name, [&] { return mapText(m_job, {.name = pasted.name}, decodedText(pasted.text)); });
        merge(m_snapshot, mapBinaries(m_job, binaries));
        mapLooseFiles(inputs);
        for (const Arch gpu : m_job.request.gpus) {
            GpuVerdict verdict = gpuVerdictOf(m_snapshot, gpu);
            if (verdict.failure)
                m_snapshot.failures.push_back(std::move(*verdict.failure));
            else if (!verdict.doubt.empty())
                m_snapshot.notes.push_back("--gpu: " + verdict.doubt + ".");
        }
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
        if (input.kind == Input::Kind::Other)
            return mapFile(m_job, file);
        if (m_job.request.built)
            return mapBuild(m_job.request.built->project(), file.name);
        if (input.kind == Input::Kind::Folder && isJitCache(file.path)) {
            merge(m_snapshot, {.unread = lostVariantsIn(file.path)});
            return mapBuiltFiles(
                file, "it has no code for the architectures asked for. Triton's is for the exact chip, such as sm_90a");
        }
        m_job.announce({"Reading the project in " + file.name});
        if (input.kind == Input::Kind::CompileCommands)
            return mapBuild(loadProject(buildContext(true), surveyOfDatabase(file.path)), file.name);
        try {
            if (std::optional<Project> project = projectOfFolder(buildContext(), file.path))
                return mapBuild(std::move(*project), file.name);
        } catch (const InputError& error) {
            m_snapshot.unread.push_back({file.name, error.what()});
            return mapBuiltFiles(file, {});
        }
        return mapBuiltFiles(file, "it holds no CUDA sources and no binaries with device code");
    }

    BuildContext buildContext(bool ignoreRecording = false)
    {
        BuildContext context{m_job.request.settings, m_job.cache, m_job.stop, m_snapshot.commands,
                             [this](const std::string& sentence) {
                                 if (m_job.observer.notice)
                                     m_job.observer.notice(sentence);
                                 m_job.announce({sentence});
                             }};
        context.settings.ignoreRecording |= ignoreRecording;
        return context;
    }

    Snapshot mapBuiltFiles(const InputFile& folder, const std::string& whyNone)
    {
        const std::vector<InputFile> files = binariesUnder(folder.path);
        m_found.insert(m_found.end(), files.begin(), files.end());
        Snapshot snapshot = mapBinaries(m_job, files);
        if (snapshot.modules.empty() && snapshot.unread.empty() && !whyNone.empty())
            throw InputError(whyNone);
        return snapshot;
    }

    std::function<void(Snapshot)> earlyTo(const std::function<void(SnapshotPtr)>& observer) const
    {
        if (!m_aloneInRequest || !observer)
            return {};
        return [&](Snapshot part) {
            if (mayMixVersions(part))
                return;
            Snapshot whole = m_snapshot;
            merge(whole, std::move(part));
            observer(finished(std::move(whole)));
        };
    }

    Snapshot mapBuild(Project project, const std::string& name, const std::vector<Arch>& builtArchs = {})
    {
        // The question must not wait for a map of the part.
        if (project.choices.wantsBuild)
            return {.unread = project.unread, .choices = project.choices, .dependencies = project.dependencies};
        const EarlyMaps early{earlyTo(m_job.observer.partReady), earlyTo(m_job.observer.firstArchReady),
                              earlyTo(m_job.observer.sizesReady)};
        std::vector<InputFile> built;
        built.reserve(project.built.size());
        for (const NamedFile& file : project.built)
            built.push_back({file.path, file.name, true});
        Snapshot snapshot = mapProject(m_job, std::move(project), mapBinaries(m_job, built), builtArchs, early);
        if (snapshot.modules.empty() && snapshot.unread.empty() && snapshot.failures.empty())
            snapshot.unread.push_back(Unread::withoutDeviceCode(name));
        // Objects for -dlto have no map of their own, and the failure of their link needs a place.
        if (snapshot.modules.empty() && !snapshot.failures.empty())
            snapshot.modules.push_back({.name = snapshot.failures.front().module,
                                        .arch = snapshot.failures.front().arch,
                                        .basis = Basis::Predicted,
                                        .partial = true});
        return snapshot;
    }

    bool isDamaged(const InputFile& file) const
    {
        return std::ranges::any_of(m_snapshot.unread, [&](const Unread& unread) {
            return unread.input == file.name && unread.cause == Unread::Cause::Unreadable &&
                   unread.detail != Unread::Detail::NoDeviceCode;
        });
    }

    /// The sources that were named one by one, and their link with the relocatable objects if one is asked for.
    void mapLooseFiles(std::vector<Input> inputs)
    {
        for (const InputFile& file : m_found)
            if (m_job.request.link && isObjectFile(file.path))
                inputs.push_back({Input::Kind::Binary, file});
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

        std::vector<NamedFile> sources;
        for (const Input& input : inputs)
            if (input.kind == Input::Kind::Source)
                sources.push_back({input.file.path, input.file.name});
        Project project;
        if (!sources.empty())
            attempt(sources.front().name, [&] {
                project = projectOfSources(buildContext(), sources);
                return Snapshot();
            });
        if (m_job.request.link) {
            project.links.clear();
            Words named;
            std::ranges::transform(sources, std::back_inserter(named), &NamedFile::path);
            keepSources(project, named);
        }

        LinkGroup link{.name = askedLinkName};
        for (const Input& input : inputs) {
            // An object with only host code still decides what nvlink drops.
            if (input.kind == Input::Kind::Binary && linksObjects && !objects.empty() && !isDamaged(input.file)) {
                link.inputs.push_back({.file = input.file.path});
                std::erase_if(m_snapshot.unread, [&](const Unread& unread) {
                    return unread.input == input.file.name && unread.detail == Unread::Detail::NoDeviceCode;
                });
            }
            const auto unit = std::ranges::find(project.units, input.file.path, &CompileUnit::path);
            if (!m_job.request.link || unit == project.units.end())
                continue;
            unit->command.relocatable = true;
            if (!archs.empty())
                unit->command.targets.clear();
            for (const Arch arch : archs)
                unit->command.targets.push_back({arch, arch});
            link.inputs.push_back({std::size_t(unit - project.units.begin())});
        }
        if (!link.inputs.empty())
            project.links.push_back(std::move(link));
        else if (objectModules.size() > 1)
            m_snapshot.notes.emplace_back(
                "These relocatable objects are each shown alone. If they are linked together "
                "they share one bank: --link maps that, as does Link in the window's Settings.");
        const std::string name = project.units.empty() ? askedLinkName : project.units.front().name;
        if (!project.units.empty() || !project.links.empty() || !project.unread.empty())
            attempt(name, [&] { return mapBuild(std::move(project), name, {archs.begin(), archs.end()}); });
    }

    Job m_job;
    Snapshot m_snapshot;
    /// The binaries that were found in folders.
    std::vector<InputFile> m_found;
    bool m_aloneInRequest = false;
};

} // namespace

SnapshotPtr analyze(const Request& request, const Observer& observer, const std::stop_token& stop)
{
    constexpr int mostAttempts = 3;
    Snapshot snapshot = Analysis(request, observer, stop).run();
    for (int attempt = 2; attempt <= mostAttempts && mayMixVersions(snapshot) && !stop.stop_requested(); ++attempt)
        snapshot = Analysis(request, observer, stop).run();
    return stop.stop_requested() ? nullptr : finished(std::move(snapshot));
}

bool runsBuildScripts(const std::string& path)
{
    Snapshot ignored;
    try {
        return std::ranges::any_of(classifyInputs({path}, ignored), [](const Input& input) {
            return input.kind == Input::Kind::CompileCommands ||
                   ((input.kind == Input::Kind::Folder || input.kind == Input::Kind::Source) &&
                    leadsToBuildScripts(input.file.path));
        });
    } catch (const InputError&) {
        return true;
    }
}

bool canFenceWrites()
{
    return WriteFence::isAvailable();
}

std::vector<InstalledToolkit> installedToolkits()
{
    std::vector<InstalledToolkit> toolkits;
    for (const Toolkit& toolkit : findAllToolkits())
        toolkits.push_back({toolkit.folder, releaseText(toolkit.version)});
    return toolkits;
}

} // namespace cuatlas
