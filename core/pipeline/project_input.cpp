#include "core/pipeline/project_input.h"

#include "core/model/input_error.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "core/pipeline/build_plan.h"
#include "core/pipeline/device_link.h"
#include "core/pipeline/hidden_uses.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

/// A device compile for `target`, or else what the unit's link needs besides: a scan of its host code, or its LTO-IR.
struct Task {
    std::size_t unit = 0;
    std::optional<CodeTarget> target;
    CompiledCode result;
    /// What stopped it, other than the compiler.
    std::string fault;
};

std::string whyNotCompiled(const CodeTarget& target, const std::string& output)
{
    if (contains(output, "Unsupported gpu architecture"))
        return fmt::format("this toolkit cannot compile for {}; choose another toolkit or architecture",
                           target.code.name());
    const char* hint =
        contains(output, "No such file") ? ". If the build generates that file, build the project once" : "";
    return "it does not compile: " + firstErrorIn(output) + hint;
}

class ProjectRun {
public:
    ProjectRun(Job& job, const BuildPlan& plan) : m_job(job), m_plan(plan), m_project(plan.project)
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
                m_someUnlinked = true;
        }
    }

    /// Runs the tasks that have not run yet, for one architecture or for all.
    void compile(std::optional<Arch> only)
    {
        std::vector<Task*> due;
        for (Task& task : m_tasks)
            if (isFor(task, only) && task.result.step.commands.empty() && task.fault.empty())
                due.push_back(&task);
        m_job.inParallel(
            due.size(), [&](std::size_t index) { return stepName(*due[index]); },
            [&](std::size_t index) { run(*due[index]); });
        attachLinkInputs();
    }

    Snapshot snapshot(std::optional<Arch> only, const std::vector<Arch>& builtArchs)
    {
        Snapshot snapshot = link(only, builtArchs);
        for (const Task& task : m_tasks)
            if (isFor(task, only))
                addOutcome(task, snapshot);
        if (m_someUnlinked)
            snapshot.notes.emplace_back("No device link was found for some relocatable files, so each is shown alone. "
                                        "If they are linked together they share one bank: --link maps that, as does "
                                        "Link in the window's Settings.");
        return snapshot;
    }

private:
    static bool isFor(const Task& task, std::optional<Arch> only)
    {
        return !only || !task.target || task.target->code == only;
    }

    std::string stepName(const Task& task) const
    {
        const std::string& name = m_project.units[task.unit].name;
        return task.target ? fmt::format("Compiling {} for {}", name, task.target->code.name())
                           : "Reading the host code of " + name;
    }

    void run(Task& task) const
    {
        const CompileUnit& unit = m_project.units[task.unit];
        const StepContext context{*m_plan.toolkit, m_job.cache, m_job.stop};
        try {
            if (std::error_code ignored; !std::filesystem::exists(unit.path, ignored))
                throw InputError(contains(unit.name, "$")
                                     ? "a shell loop in the build names this file, and such loops are not followed; "
                                       "open the sources themselves"
                                     : "the file does not exist. If the build generates it, build the project once");
            if (std::error_code ignored; !std::filesystem::is_regular_file(unit.path, ignored))
                throw InputError("not a regular file");
            if (std::error_code ignored; std::filesystem::file_size(unit.path, ignored) > largestText)
                throw InputError(textTooLarge);
            if (std::error_code ignored; !std::filesystem::is_directory(unit.command.directory, ignored))
                throw InputError("its command runs in " + unit.command.directory + ", which does not exist");
            if (task.target)
                task.result = mapSource(context, unit.command, *task.target);
            else if (m_optimisedAtLink.contains(task.unit))
                task.result.step = compileForLinkTimeOptimisation(context, unit.command);
            else
                task.result.step = scanHostCode(context, unit.command);
        } catch (const InputError& error) {
            task.fault = error.what();
        }
        if (!task.result.code)
            return;
        Module& module = task.result.code->module;
        module.name = unit.name;
        module.input = unit.path;
        if (m_job.request.keepCubins && !task.result.step.file(made::cubin).empty())
            module.cubin = std::make_shared<const std::string>(task.result.step.file(made::cubin));
    }

    /// A unit's scan comes right after its compiles.
    void attachLinkInputs()
    {
        const Task* scan = nullptr;
        for (auto task = m_tasks.rbegin(); task != m_tasks.rend(); ++task) {
            if (!task->target)
                scan = &*task;
            if (!task->target || scan == nullptr || scan->unit != task->unit || !task->result.code)
                continue;
            task->result.code->host = hostReferencesOf(scan->result.step, task->result.step);
            task->result.ltoObject = scan->result.step.file(made::object);
        }
    }

    Snapshot link(std::optional<Arch> only, const std::vector<Arch>& builtArchs) const
    {
        std::map<std::size_t, std::vector<const Task*>> compilesOf;
        for (const Task& task : m_tasks)
            if (task.target && isFor(task, only))
                compilesOf[task.unit].push_back(&task);

        struct LinkRun {
            const LinkGroup* group;
            Arch arch;
            std::map<std::size_t, const CompiledCode*> units;
        };
        std::vector<LinkRun> links;
        for (const LinkGroup& group : m_project.links) {
            std::map<Arch, std::map<std::size_t, const CompiledCode*>> byArch;
            for (const LinkInput& input : group.inputs)
                for (const Task* task : input.unit ? compilesOf[*input.unit] : std::vector<const Task*>())
                    byArch[task->target->code].emplace(task->unit, &task->result);
            if (m_project.units.empty())
                for (const Arch arch : builtArchs)
                    byArch[arch];
            for (auto& [arch, units] : byArch)
                links.push_back({&group, arch, std::move(units)});
        }

        std::vector<Snapshot> parts(links.size());
        m_job.inParallel(
            links.size(), [&](std::size_t index) { return "Linking " + links[index].group->name; },
            [&](std::size_t index) {
                const auto& [group, arch, units] = links[index];
                const auto broken =
                    std::ranges::find_if(units, [](const auto& unit) { return !unit.second->linkable(); });
                if (broken == units.end())
                    parts[index] = mapDeviceLink(m_job, *group, arch, m_plan.toolkit, units);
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

    void addOutcome(const Task& task, Snapshot& snapshot) const
    {
        const CompileUnit& unit = m_project.units[task.unit];
        const StepResult& step = task.result.step;
        std::ranges::copy(step.commands, std::back_inserter(snapshot.commands));
        std::ranges::copy_if(step.dependencies, std::back_inserter(snapshot.dependencies),
                             [&](const std::string& path) {
                                 return !path.starts_with("/usr/include/") && !path.starts_with("/usr/lib/") &&
                                        !contains(path, "-linux/include/");
                             });
        snapshot.dependencies.push_back(unit.path);
        if (!task.target)
            return;
        if (task.result.code) {
            // LTO-IR has no layout of its own, and so no limit to pass.
            if (!holdsNothing(task.result.code->module) &&
                (!m_optimisedAtLink.contains(task.unit) || !task.result.linkable()))
                snapshot.modules.push_back(task.result.code->module);
            return;
        }
        if (m_job.stop.stop_requested())
            return;
        // The cure may be a header that does not exist yet.
        for (const std::string& folder : unit.command.includeFolders)
            snapshot.dependencies.push_back(resolvedPath(unit.command.directory, folder));
        snapshot.dependencies.push_back(std::filesystem::path(unit.path).parent_path());
        const std::string output = step.commands.empty() ? "" : step.commands.back().output;
        snapshot.unread.push_back({unit.name, !task.fault.empty() ? task.fault : whyNotCompiled(*task.target, output),
                                   Unread::Cause::BuildFailed, output});
    }

    Job& m_job;
    const BuildPlan& m_plan;
    const Project& m_project;
    std::vector<Task> m_tasks;
    std::set<std::size_t> m_optimisedAtLink;
    bool m_someUnlinked = false;
};

} // namespace

Snapshot mapProject(Job& job, Project project, const std::vector<Arch>& builtArchs,
                    const std::function<void(Snapshot)>& early)
{
    const BuildPlan plan = planBuild(std::move(project), job.request.settings);
    const auto withProjectFacts = [&](Snapshot compiled) {
        Snapshot snapshot{.unread = plan.project.unread,
                          .notes = plan.project.notes,
                          .choices = plan.project.choices,
                          .dependencies = plan.project.dependencies};
        if (plan.toolkit)
            snapshot.toolkit = fmt::format("CUDA {} in {}", releaseText(plan.toolkit->version), plan.toolkit->folder);
        merge(snapshot, std::move(compiled));
        markHiddenUses(snapshot, job.request.paths);
        return snapshot;
    };

    ProjectRun run(job, plan);
    const std::optional<Arch> first = job.request.firstArch;
    if (early && first && plan.architectures.size() > 1 && plan.architectures.contains(*first)) {
        run.compile(first);
        Snapshot snapshot = withProjectFacts(run.snapshot(first, builtArchs));
        if (!job.stop.stop_requested())
            early(std::move(snapshot));
    }
    run.compile(std::nullopt);
    return withProjectFacts(run.snapshot(std::nullopt, builtArchs));
}

} // namespace cuatlas
