#pragma once

#include "core/build/current_objects.h"
#include "core/job/job.h"
#include "core/source/build_plan.h"
#include "core/source/compiled_code.h"

#include <span>

namespace cuatlas {

/// A device compile for `target`, or else what the unit's link needs besides: a scan of its host code, or its LTO-IR.
struct CompileTask {
    enum class State : std::uint8_t { Waiting, FromObject, Done };

    std::size_t unit = 0;
    std::optional<CodeTarget> target;
    State state = State::Waiting;
    /// While it waits, this may hold a draft.
    CompiledCode result;
    /// What stopped it, other than the compiler.
    std::string fault;

    /// Empty stands for all architectures.
    bool isFor(std::optional<Arch> only) const { return !only || !target || target->code == only; }
};

/// Both are optional, and are called while no task changes.
struct CompileEvents {
    /// A unit is done, and others are not.
    std::function<void()> unitDone;
    /// A slow compile has a draft.
    std::function<void()> drafted;
};

/// The compiles of a project's units, each of which is run or else taken from an object of the user's build.
class ProjectCompiles {
public:
    ProjectCompiles(Job& job, const BuildPlan& plan);

    /// Returns whether any object could be used.
    bool takeObjects(const BuildState& built);
    /// Runs the tasks that are due, for one architecture or for all.
    void compile(std::optional<Arch> only, const CompileEvents& events = {});

    /// By unit. A unit's scan comes right after its compiles.
    std::vector<CompileTask>& tasks() { return m_tasks; }
    const std::vector<CompileTask>& tasks() const { return m_tasks; }
    bool isOptimisedAtLink(std::size_t unit) const { return m_optimisedAtLink.contains(unit); }
    /// Whether some relocatable unit is in no link.
    bool hasUnlinked() const { return m_hasUnlinked; }
    /// False while some unit has no compile, object or draft yet.
    bool knowsAllIncludes() const;

private:
    std::span<CompileTask> tasksOf(std::size_t unit);
    std::vector<std::size_t> dueTasks(std::optional<Arch> only);
    std::optional<StepResult> keptFor(const CompileTask& task) const;
    void run(CompileTask& task) const;
    /// Returns only once the real compile has proved slow. Empty after a stop, which that one's end is too.
    CompiledCode draftIfSlow(const CompileTask& task, bool isFirst, const std::function<bool()>& isAlone,
                             const std::stop_token& stop) const;
    void label(CompileTask& task) const;
    void attachLinkInputs(std::size_t unit);

    Job& m_job;
    const BuildPlan& m_plan;
    const Project& m_project;
    std::vector<CompileTask> m_tasks;
    std::set<std::size_t> m_optimisedAtLink;
    std::set<std::size_t> m_failedInBuild;
    bool m_hasUnlinked = false;
};

} // namespace cuatlas
