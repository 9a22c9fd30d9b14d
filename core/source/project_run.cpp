#include "core/source/project_run.h"

#include "core/base/text.h"
#include "core/build/guess.h"
#include "core/source/blocked_links.h"
#include "core/source/build_plan.h"
#include "core/source/compile_failure.h"
#include "core/source/details.h"
#include "core/source/device_link.h"
#include "core/source/hidden_uses.h"
#include "core/source/host_link.h"
#include "core/source/kernel_clashes.h"
#include "core/source/project_compiles.h"
#include "core/source/unit_launches.h"
#include "core/source/windows_sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

using Task = CompileTask;

/// Of a file that a compile looked for in vain, the first name that is not there, since there are thousands of them.
Words watchedOf(const std::set<std::string>& dependencies)
{
    std::set<std::string> watched;
    for (std::filesystem::path path : dependencies) {
        for (std::error_code ignored;
             path.has_relative_path() && !std::filesystem::exists(path.parent_path(), ignored);)
            path = path.parent_path();
        if (path.has_relative_path() && !isSystemPath(path.string() + "/"))
            watched.insert(path);
    }
    return {watched.begin(), watched.end()};
}

std::optional<Arch> newestArchOf(const CudaCommand& command)
{
    return command.targets.empty() ? std::nullopt
                                   : std::optional(std::ranges::max(command.targets, {}, &CodeTarget::code).code);
}

class ProjectRun {
public:
    ProjectRun(Job& job, const BuildPlan& plan, ProjectCompiles& compiles)
        : m_job(job), m_plan(plan), m_project(plan.project), m_compiles(compiles), m_tasks(compiles.tasks())
    {
    }

    /// Asks the compiler again where the map so far calls for it, after `meanwhile`. Returns whether it did.
    bool addDetails(const Snapshot& map, const std::function<void()>& meanwhile)
    {
        std::map<std::pair<std::string_view, std::optional<Arch>>, const Module*> links;
        for (const Module& module : map.modules)
            for (const std::string& object : module.linkedFrom)
                links[{object, module.arch}] = &module;
        std::vector<std::pair<Task*, WantedDetails>> due;
        for (Task& task : m_tasks) {
            if (!task.result.code || task.state != Task::State::Done ||
                m_project.units[task.unit].path.ends_with(".ptx"))
                continue;
            const Module& module = task.result.code->module;
            if (const WantedDetails wanted =
                    detailsWanted(m_job.request.details, module, links[{module.name, module.arch}]);
                wanted.any())
                due.emplace_back(&task, wanted);
        }
        const std::vector<const Task*> launching = tasksWithLaunches();
        if ((due.empty() && launching.empty()) || m_job.stop.stop_requested())
            return false;
        meanwhile();
        readAllLaunches(map, launching);
        m_job.inParallel(
            due.size(),
            [&](std::size_t index) { return "Looking inside " + m_project.units[due[index].first->unit].name; },
            [&](std::size_t index) {
                const auto& [task, wanted] = due[index];
                fetchDetails({m_plan.toolkits[task->unit], m_job.cache, m_job.stop},
                             m_project.units[task->unit].command, *task->target, wanted, task->result);
            });
        return true;
    }

    Snapshot snapshot(std::optional<Arch> only, const std::vector<Arch>& builtArchs)
    {
        Snapshot snapshot = link(only, builtArchs);
        CompileFailures failures(m_project);
        std::set<std::string> dependencies;
        std::map<std::string, bool> isMapped;
        for (const Task& task : m_tasks) {
            if (!task.isFor(only))
                continue;
            addOutcome(task, failures, snapshot);
            dependencies.insert(task.result.step.dependencies.begin(), task.result.step.dependencies.end());
            if (task.target)
                isMapped.try_emplace(m_project.units[task.unit].path, true).first->second &=
                    task.result.code.has_value() && task.state != Task::State::Waiting;
        }
        for (std::string& path : watchedOf(dependencies)) {
            if (m_job.cache.wasEditedMeanwhile(path))
                snapshot.unread.push_back({nameWithin(m_project.root, path),
                                           "it keeps changing while it is compiled, so the map may mix two versions",
                                           Unread::Cause::NotSeen,
                                           {},
                                           Unread::Detail::EditedWhileCompiled});
            snapshot.dependencies.push_back(std::move(path));
        }
        withdrawBlockedLinks(snapshot);
        addLaunches(snapshot, m_launches, m_job.request.paths);
        snapshot.coverage = {isMapped.size(), std::size_t(std::ranges::count_if(
                                                  isMapped, [](const auto& source) { return source.second; }))};
        if (const std::size_t taken = unitsFromObjects();
            taken > 0 && m_job.request.details == Details::None && !m_job.request.needsLaunches)
            snapshot.notes.push_back(fmt::format("The map of {} is from the build's objects, which do not tell spills, "
                                                 "launches, source lines, reads or fields.",
                                                 counted(taken, "source")));
        if (m_compiles.hasUnlinked())
            snapshot.notes.emplace_back("No device link was found for some relocatable files, so each is shown alone. "
                                        "If they are linked together they share one bank: --link maps that, as does "
                                        "Link in the window's Settings.");
        return snapshot;
    }

private:
    std::size_t unitsFromObjects() const
    {
        std::set<std::size_t> units;
        for (const Task& task : m_tasks)
            if (task.state == Task::State::FromObject)
                units.insert(task.unit);
        return units.size();
    }

    /// One for each unit, since its host code is the same for all architectures.
    std::vector<const Task*> tasksWithLaunches() const
    {
        std::vector<const Task*> found;
        if (m_job.request.details < Details::OfFindings && !m_job.request.needsLaunches)
            return found;
        std::set<std::size_t> seen;
        for (const Task& task : m_tasks)
            if (const CompileUnit& unit = m_project.units[task.unit];
                task.result.linkable() && !unit.path.ends_with(".ptx") && seen.insert(task.unit).second &&
                mayLaunch(unit.command, task.result))
                found.push_back(&task);
        return found;
    }

    void readAllLaunches(const Snapshot& map, const std::vector<const Task*>& tasks)
    {
        if (tasks.empty())
            return;
        const KernelNames kernels(map);
        m_launches.resize(tasks.size());
        m_job.inParallel(
            tasks.size(),
            [&](std::size_t index) { return "Reading the launches of " + m_project.units[tasks[index]->unit].name; },
            [&](std::size_t index) {
                const Task& task = *tasks[index];
                const CompileUnit& unit = m_project.units[task.unit];
                UnitLaunches& found = m_launches[index] =
                    readLaunches({m_plan.toolkits[task.unit], m_job.cache, m_job.stop}, unit.command, *task.target,
                                 task.result, kernels);
                found.name = unit.name;
                found.isForAnyGpu = m_plan.hasDefaultArch[task.unit];
                std::ranges::transform(unit.command.targets, std::back_inserter(found.archs), &CodeTarget::code);
            });
    }

    Snapshot link(std::optional<Arch> only, const std::vector<Arch>& builtArchs) const
    {
        std::map<std::size_t, std::vector<const Task*>> compilesOf;
        for (const Task& task : m_tasks)
            if (task.target && task.isFor(only))
                compilesOf[task.unit].push_back(&task);

        struct LinkRun {
            const LinkGroup* group;
            Arch arch;
            std::map<std::size_t, const CompiledCode*> units;
        };
        std::vector<LinkRun> links;
        for (const LinkGroup& group : m_project.links) {
            std::map<Arch, std::map<std::size_t, const CompiledCode*>> byArch;
            std::set<Arch> waiting;
            for (const LinkInput& input : group.inputs)
                for (const Task* task : input.unit ? compilesOf[*input.unit] : std::vector<const Task*>()) {
                    byArch[task->target->code].emplace(task->unit, &task->result);
                    if (task->state == Task::State::Waiting)
                        waiting.insert(task->target->code);
                }
            if (std::ranges::none_of(group.inputs, [](const LinkInput& input) { return input.unit.has_value(); }))
                for (const Arch arch : builtArchs)
                    byArch[arch];
            for (auto& [arch, units] : byArch)
                if (!waiting.contains(arch))
                    links.push_back({&group, arch, std::move(units)});
        }

        std::vector<Snapshot> parts(links.size());
        m_job.inParallel(
            links.size(), [&](std::size_t index) { return "Linking " + links[index].group->name; },
            [&](std::size_t index) {
                const auto& [group, arch, units] = links[index];
                const auto broken =
                    std::ranges::find_if(units, [](const auto& unit) { return !unit.second->linkable(); });
                if (const auto newest = newestArchOf(group->command); newest && newest->number < arch.number)
                    parts[index].notes.push_back(
                        fmt::format("The device link of {} is for {}, so it leaves out the code for {}. Give it the "
                                    "same -gencode as the compiles.",
                                    group->name, newest->name(), arch.name()));
                else if (broken == units.end())
                    parts[index] =
                        mapDeviceLink(m_job, *group, arch,
                                      units.empty() ? m_plan.toolkit : m_plan.toolkits[units.begin()->first], units);
                else
                    parts[index].notes.push_back(
                        fmt::format("The device link of {} has no map while {} does not compile.", group->name,
                                    m_project.units[broken->first].name));
            });
        Snapshot snapshot;
        for (Snapshot& part : parts)
            merge(snapshot, std::move(part));
        return snapshot;
    }

    void addOutcome(const Task& task, CompileFailures& failures, Snapshot& snapshot) const
    {
        const CompileUnit& unit = m_project.units[task.unit];
        const StepResult& step = task.result.step;
        std::ranges::copy(step.commands, std::back_inserter(snapshot.commands));
        snapshot.dependencies.push_back(unit.path);
        if (!task.target)
            return;
        if (task.state == Task::State::Waiting)
            snapshot.unread.push_back(
                {unit.name, "it is still compiling", Unread::Cause::NotSeen, {}, Unread::Detail::StillCompiling});
        if (task.result.code) {
            // LTO-IR has no layout of its own, and so no limit to pass.
            if (!holdsNothing(task.result.code->module) &&
                (!m_compiles.isOptimisedAtLink(task.unit) || !task.result.linkable()))
                snapshot.modules.push_back(task.result.code->module);
            return;
        }
        if (task.state == Task::State::Waiting || m_job.stop.stop_requested())
            return;
        // The cure may be a header that does not exist yet.
        for (const std::string& folder : unit.command.includeFolders)
            snapshot.dependencies.push_back(resolvedPath(unit.command.directory, folder));
        snapshot.dependencies.push_back(std::filesystem::path(unit.path).parent_path());
        const std::string output = step.commands.empty() ? "" : step.commands.back().output;
        snapshot.unread.push_back({unit.name,
                                   !task.fault.empty()
                                       ? task.fault
                                       : failures.reasonFor(unit, m_plan.toolkits[task.unit], *task.target, output),
                                   Unread::Cause::BuildFailed, output});
    }

    Job& m_job;
    const BuildPlan& m_plan;
    const Project& m_project;
    const ProjectCompiles& m_compiles;
    std::vector<Task>& m_tasks;
    std::vector<UnitLaunches> m_launches;
};

/// Repeats some work as often as it can without taking more than a tenth of the time.
class Pacer {
public:
    explicit Pacer(std::function<void()> work) : m_work(std::move(work)) {}

    void now()
    {
        const Clock::time_point start = Clock::now();
        m_work();
        m_next = Clock::now() + std::max<Clock::duration>(shortestGap, (Clock::now() - start) * 9);
    }

    void ifDue()
    {
        if (Clock::now() >= m_next)
            now();
    }

private:
    using Clock = std::chrono::steady_clock;
    /// What comes from the cache is there sooner, and needs no map of a part.
    static constexpr std::chrono::milliseconds shortestGap{200};

    std::function<void()> m_work;
    Clock::time_point m_next = Clock::now() + shortestGap;
};

/// A file that a source includes is compiled after all.
void nameSourcesNotBuilt(Snapshot& snapshot, const Project& project)
{
    const std::set<std::string> read(snapshot.dependencies.begin(), snapshot.dependencies.end());
    const std::set<std::string> ofScripts(project.dependencies.begin(), project.dependencies.end());
    std::erase_if(snapshot.coverage.notBuilt, [&](const std::string& name) {
        const std::string path = resolvedPath(project.root, name);
        return read.contains(path) && !ofScripts.contains(path);
    });
    if (snapshot.coverage.notBuilt.empty())
        return;
    const std::string switches = switchesForCuda(project.choices.options);
    snapshot.notes.insert(snapshot.notes.begin(),
                          fmt::format("This build does not compile {}.{}", listedBriefly(snapshot.coverage.notBuilt),
                                      switches.empty() ? "" : " It may with " + switches + "."));
}

} // namespace

Snapshot mapProject(Job& job, Project project, const Snapshot& built, std::vector<Arch> builtArchs,
                    const EarlyMaps& early)
{
    std::ranges::copy(architecturesOf(built), std::back_inserter(builtArchs));

    if (job.request.link && project.links.empty() && !project.units.empty())
        linkAllUnits(project);
    if (job.request.alterProject)
        job.request.alterProject(project);
    std::vector<CommandRecord> unlisted;
    const BuildState state = job.request.compilesThoughBuilt && !job.request.alterProject
                                 ? buildStateOf({job.request.settings, job.cache, job.stop, unlisted}, project)
                                 : BuildState();
    const BuildPlan plan = planBuild(std::move(project), job.request.settings);
    ProjectCompiles compiles(job, plan);
    const auto withProjectFacts = [&](Snapshot compiled) {
        Snapshot snapshot{.unread = plan.project.unread,
                          .notes = plan.project.notes,
                          .choices = plan.project.choices,
                          .coverage = plan.project.coverage,
                          .dependencies = plan.project.dependencies};
        if (plan.toolkit)
            snapshot.toolkit = {plan.toolkit->version, plan.toolkit->folder};
        if (!plan.code.objects.empty())
            snapshot.fatbins = {plan.code};
        merge(snapshot, std::move(compiled));
        // That compiles host files, which a map that is still growing must not wait for.
        if (std::ranges::count(snapshot.unread, Unread::Detail::StillCompiling, &Unread::detail) == 0)
            findHostClashes(job, plan, snapshot);
        markHiddenUses(snapshot, job.request.paths);
        markSizesForWindows(snapshot, plan.project);
        merge(snapshot, built);
        if (!compiles.knowsAllIncludes())
            snapshot.coverage.notBuilt.clear();
        nameSourcesNotBuilt(snapshot, plan.project);
        return snapshot;
    };

    ProjectRun run(job, plan, compiles);
    const std::optional<Arch> first = job.request.firstArch;
    const bool hasFirstArch =
        early.firstArch && first && plan.architectures.size() > 1 && plan.architectures.contains(*first);
    const std::optional<Arch> shown = hasFirstArch ? first : std::nullopt;
    Pacer pacer([&] {
        if (early.part && !job.stop.stop_requested())
            early.part(withProjectFacts(run.snapshot(shown, builtArchs)));
    });
    if (compiles.takeObjects(state))
        pacer.now();
    CompileEvents events{.unitDone = [&] { pacer.ifDue(); }};
    // Only after an edit is the user waiting for one file.
    if (early.part && first)
        events.drafted = [&] { pacer.now(); };
    compiles.compile(shown, events);
    if (hasFirstArch) {
        Snapshot snapshot = withProjectFacts(run.snapshot(first, builtArchs));
        if (!job.stop.stop_requested())
            early.firstArch(std::move(snapshot));
        compiles.compile(std::nullopt);
    }
    Snapshot sizes = run.snapshot(std::nullopt, builtArchs);
    const Snapshot clashes{.failures = kernelsDefinedTwice(job, plan, compiles.tasks())};
    merge(sizes, clashes);
    const bool hasMore = run.addDetails(sizes, [&] {
        if (early.sizes)
            early.sizes(withProjectFacts(sizes));
    });
    if (!hasMore)
        return withProjectFacts(std::move(sizes));
    Snapshot detailed = run.snapshot(std::nullopt, builtArchs);
    // Its links came from the cache that the first ones filled.
    detailed.commands = std::move(sizes.commands);
    merge(detailed, clashes);
    return withProjectFacts(std::move(detailed));
}

} // namespace cuatlas
