#include "core/source/project_compiles.h"

#include "core/base/input_error.h"
#include "core/base/limits.h"
#include "core/build/watched_command.h"
#include "core/source/built_code.h"
#include "core/source/draft.h"
#include "core/source/host_link.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <filesystem>
#include <future>

namespace cuatlas {
namespace {

using TaskState = CompileTask::State;

/// Throws InputError.
void requireCompilable(const CompileUnit& unit)
{
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (!fs::exists(unit.path, ignored))
        throw InputError(
            "the file does not exist. If only a build makes it, put `cuatlas build --` before your build command");
    if (!fs::is_regular_file(unit.path, ignored))
        throw InputError("not a regular file");
    if (fs::file_size(unit.path, ignored) > largestText)
        throw InputError(textTooLarge);
    if (!fs::is_directory(unit.command.directory, ignored))
        throw InputError("its command runs in " + unit.command.directory + ", which does not exist");
}

/// The units that the named modules are made of.
std::set<std::size_t> unitsOf(const Project& project, const Words& modules)
{
    const std::set<std::string_view> names(modules.begin(), modules.end());
    std::set<std::size_t> units;
    for (std::size_t unit = 0; unit < project.units.size(); ++unit)
        if (names.contains(project.units[unit].name))
            units.insert(unit);
    for (const LinkGroup& link : project.links)
        for (const LinkInput& input : link.inputs)
            if (input.unit && names.contains(link.name))
                units.insert(*input.unit);
    return units;
}

/// Its compile can run while the others are read from the cache.
std::optional<std::size_t> lastSavedIn(const Project& project)
{
    std::vector<std::optional<std::chrono::system_clock::time_point>> times(project.units.size());
    std::ranges::transform(project.units, times.begin(), changedAt, &CompileUnit::path);
    return times.empty() ? std::nullopt : std::optional<std::size_t>(std::ranges::max_element(times) - times.begin());
}

} // namespace

ProjectCompiles::ProjectCompiles(Job& job, const BuildPlan& plan) : m_job(job), m_plan(plan), m_project(plan.project)
{
    std::set<std::size_t> linked;
    for (const LinkGroup& link : m_project.links)
        for (const LinkInput& input : link.inputs) {
            if (!input.unit)
                continue;
            linked.insert(*input.unit);
            if (link.command.linkTimeOptimised && m_project.units[*input.unit].command.linkTimeOptimised)
                m_optimisedAtLink.insert(*input.unit);
        }
    for (std::size_t unit = 0; unit < m_project.units.size(); ++unit) {
        for (const CodeTarget& target : plan.targets[unit])
            m_tasks.push_back({unit, target});
        if (linked.contains(unit) && !plan.targets[unit].empty())
            m_tasks.push_back({unit});
        else if (m_project.units[unit].command.relocatable && !plan.targets[unit].empty())
            m_hasUnlinked = true;
    }
}

bool ProjectCompiles::takeObjects(const BuildState& built)
{
    m_failedInBuild = built.failed;
    const std::vector<std::pair<std::size_t, CurrentObject>> objects(built.current.begin(), built.current.end());
    m_job.inParallel(
        objects.size(),
        [&](std::size_t index) { return "Reading the object of " + m_project.units[objects[index].first].name; },
        [&](std::size_t index) {
            const auto& [unit, object] = objects[index];
            std::vector<std::optional<CompiledCode>> maps =
                mapObject(object, m_project.units[unit].command, m_plan.targets[unit], m_plan.toolkits[unit].version);
            const bool isWhole = std::ranges::all_of(maps, [](const auto& map) { return map.has_value(); });
            auto map = maps.begin();
            for (CompileTask& task : tasksOf(unit)) {
                if (task.target ? map->has_value() : isWhole)
                    task.state = TaskState::FromObject;
                if (task.target)
                    task.result = std::move(*map++).value_or(CompiledCode());
                label(task);
            }
        });
    return std::ranges::count(m_tasks, TaskState::FromObject, &CompileTask::state) > 0;
}

void ProjectCompiles::compile(std::optional<Arch> only, const CompileEvents& events)
{
    const std::vector<std::size_t> due = dueTasks(only);
    // A unit's results take their places together, since a link needs its scan as much as its code.
    std::map<std::size_t, std::map<std::size_t, CompileTask>> unfinished;
    std::vector<std::pair<std::size_t, std::optional<CodeTarget>>> turns;
    for (const std::size_t index : due) {
        turns.emplace_back(m_tasks[index].unit, m_tasks[index].target);
        unfinished[m_tasks[index].unit][index];
    }
    std::mutex mutex;
    m_job.inParallel(
        due.size(),
        [&](std::size_t turn) {
            const auto& [unit, target] = turns[turn];
            return target ? fmt::format("Compiling {} for {}", m_project.units[unit].name, target->code.name())
                          : "Reading the host code of " + m_project.units[unit].name;
        },
        [&](std::size_t turn) {
            const auto& [unit, target] = turns[turn];
            CompileTask finished{unit, target};
            const auto draft = [&](const std::stop_token& stop) {
                const auto isAlone = [&] {
                    const std::scoped_lock lock(mutex);
                    return unfinished.size() == 1;
                };
                CompiledCode drafted = draftIfSlow({turns[turn].first, turns[turn].second}, turn == 0, isAlone, stop);
                const std::scoped_lock lock(mutex);
                if (!drafted.code || stop.stop_requested())
                    return;
                m_tasks[due[turn]].result = std::move(drafted);
                label(m_tasks[due[turn]]);
                events.drafted();
            };
            std::stop_source compiled;
            std::future<void> drafter;
            if (events.drafted && target)
                drafter = std::async(std::launch::async | std::launch::deferred, draft, compiled.get_token());
            run(finished);
            compiled.request_stop();
            if (drafter.valid())
                drafter.get();
            const std::scoped_lock lock(mutex);
            auto& results = unfinished[unit];
            results[due[turn]] = std::move(finished);
            if (std::ranges::any_of(results, [](const auto& it) { return it.second.state != TaskState::Done; }))
                return;
            for (auto& [index, task] : results)
                m_tasks[index] = std::move(task);
            attachLinkInputs(unit);
            unfinished.erase(unit);
            if (events.unitDone && !unfinished.empty())
                events.unitDone();
        });
}

bool ProjectCompiles::knowsAllIncludes() const
{
    std::map<std::size_t, bool> isKnown;
    for (const CompileTask& task : m_tasks)
        isKnown[task.unit] |= task.state != TaskState::Waiting || task.result.code.has_value();
    return std::ranges::all_of(isKnown, [](const auto& unit) { return unit.second; });
}

std::span<CompileTask> ProjectCompiles::tasksOf(std::size_t unit)
{
    return {std::ranges::lower_bound(m_tasks, unit, {}, &CompileTask::unit),
            std::ranges::upper_bound(m_tasks, unit, {}, &CompileTask::unit)};
}

/// In the order in which the user would want them: what they look at, what they saved, what failed, and what has no map
/// yet.
std::vector<std::size_t> ProjectCompiles::dueTasks(std::optional<Arch> only)
{
    const Request& request = m_job.request;
    std::set<std::size_t> compiledAnyway;
    for (const CompileTask& task : m_tasks)
        if (task.state == TaskState::FromObject && task.target)
            if (const Module& module = task.result.code->module;
                request.compilesThoughBuilt(module.name) ||
                (request.needsLaunches && mayClashOnHost(m_project, module)))
                compiledAnyway.insert(task.unit);
    std::vector<std::size_t> due;
    for (std::size_t index = 0; index < m_tasks.size(); ++index)
        if (const CompileTask& task = m_tasks[index];
            task.isFor(only) && task.state != TaskState::Done &&
            (task.state == TaskState::Waiting || compiledAnyway.contains(task.unit)))
            due.push_back(index);
    const std::set<std::size_t> first = unitsOf(m_project, request.firstModules);
    const std::optional<std::size_t> edited = request.firstArch ? lastSavedIn(m_project) : std::nullopt;
    std::ranges::stable_sort(due, {}, [&](std::size_t index) {
        const CompileTask& task = m_tasks[index];
        return std::tuple(!first.contains(task.unit), task.unit != edited, !m_failedInBuild.contains(task.unit),
                          task.state);
    });
    return due;
}

/// What the user's own build has done of it.
std::optional<StepResult> ProjectCompiles::keptFor(const CompileTask& task) const
{
    if (!m_job.request.built)
        return std::nullopt;
    const KeptSteps steps = m_job.request.built->keptSteps();
    const CudaCommand& command = m_project.units[task.unit].command;
    return task.target                    ? steps.deviceCode(command, *task.target)
           : isOptimisedAtLink(task.unit) ? steps.linkTimeObject(command)
                                          : steps.hostScan(command);
}

void ProjectCompiles::run(CompileTask& task) const
{
    const CompileUnit& unit = m_project.units[task.unit];
    const CudaCommand& command = unit.command;
    const StepContext context{m_plan.toolkits[task.unit], m_job.cache, m_job.stop};
    const std::optional<StepResult> kept = keptFor(task);
    task.state = TaskState::Done;
    try {
        if (!kept)
            requireCompilable(unit);
        if (task.target && unit.path.ends_with(".ptx"))
            task.result = mapPtx(&context, command, readTextFile(unit.path), task.target->code);
        else if (task.target)
            task.result = mapSource(context, command, *task.target, kept);
        else if (kept)
            task.result.step = *kept;
        else if (isOptimisedAtLink(task.unit))
            task.result.step = compileForLinkTimeOptimisation(context, command);
        else if (!command.isClang && !unit.path.ends_with(".ptx"))
            task.result.step = scanHostCode(context, command);
    } catch (const InputError& error) {
        task.fault = error.what();
    }
    label(task);
}

CompiledCode ProjectCompiles::draftIfSlow(const CompileTask& task, bool isFirst, const std::function<bool()>& isAlone,
                                          const std::stop_token& stop) const
{
    using Clock = std::chrono::steady_clock;
    // What a link keeps of a relocatable file depends on the optimised code.
    const CompileUnit& unit = m_project.units[task.unit];
    if (unit.command.debug || unit.command.relocatable || unit.path.ends_with(".ptx"))
        return {};
    const auto lastsUntil = [&](Clock::time_point time) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
        return !stop.stop_requested();
    };
    constexpr std::chrono::milliseconds longerThanCache(100);
    const Clock::time_point slow = Clock::now() + std::chrono::milliseconds(700);
    // A compile that runs alone leaves a core free. After a header's edit, a draft of each source would only delay the
    // real maps.
    while (lastsUntil(Clock::now() + longerThanCache) && !isAlone() && Clock::now() < slow) {
    }
    if (stop.stop_requested() || !(isFirst || isAlone()))
        return {};
    CompiledCode draft = draftOf({m_plan.toolkits[task.unit], m_job.cache, stop}, unit.command, *task.target);
    return lastsUntil(slow) ? std::move(draft) : CompiledCode();
}

void ProjectCompiles::label(CompileTask& task) const
{
    if (!task.result.code)
        return;
    const CompileUnit& unit = m_project.units[task.unit];
    Module& module = task.result.code->module;
    module.name = unit.name;
    const std::vector<CodeTarget>& all = m_plan.targets[task.unit];
    if (std::ranges::find(all, task.target->code, &CodeTarget::code)->source != task.target->source)
        module.name += fmt::format(" [compute_{}]", task.target->source.name().substr(3));
    module.compiler = m_plan.compilers[task.unit];
    module.input = unit.path;
    if (m_job.request.keepCubins && !task.result.step.file(made::cubin).empty())
        module.cubin = std::make_shared<const std::string>(task.result.step.file(made::cubin));
}

void ProjectCompiles::attachLinkInputs(std::size_t unit)
{
    const std::span<CompileTask> tasks = tasksOf(unit);
    const CompileTask& scan = tasks.back();
    for (CompileTask& task : tasks) {
        if (scan.target || task.state != TaskState::Done || !task.result.code)
            continue;
        task.result.code->host = hostReferencesOf(scan.result.step, task.result.step);
        task.result.ltoObject = scan.result.step.file(made::object);
    }
}

} // namespace cuatlas
