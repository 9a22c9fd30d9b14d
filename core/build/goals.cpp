#include "core/build/goals.h"

#include "core/base/text.h"

#include <algorithm>

namespace cuatlas {

bool isBeyondBuilding(std::string_view goal)
{
    return isOneOf(goal, {"install", "uninstall", "test", "check", "distcheck", "run"}) ||
           goal.starts_with("install-") || goal.starts_with("install/");
}

bool refusesGoals(ScriptRun& run, const Words& goals)
{
    const auto goal = std::ranges::find_if(goals, isBeyondBuilding);
    if (goal != goals.end())
        run.fail("cuatlas never runs the goal " + *goal +
                 " on its own. Name what that builds with --target, or put `cuatlas build --` before your command");
    return goal != goals.end();
}

} // namespace cuatlas
