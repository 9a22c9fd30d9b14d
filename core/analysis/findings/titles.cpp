#include "core/analysis/findings/titles.h"

#include "core/analysis/failures.h"
#include "core/analysis/findings/collector.h"
#include "core/base/text.h"
#include "core/model/known_errors.h"
#include "core/model/labels.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

struct Title {
    std::string_view id;
    /// {} is `Finding::bytes`.
    std::string_view what;
    bool isTrivia = false;
    /// It is about a whole file, and its place only stands for that.
    bool isOfFile = false;
};

constexpr Title titles[]{
    {"constant-overflow", "Too much __constant__ memory: {}"},
    {"shared-overflow", "Too much static shared memory: {}"},
    {"parameter-overflow", "Too many bytes of parameters: {}"},
    {"literal-overflow", "Too many compiler literals"},
    {"constant-nearly-full", "__constant__ memory is nearly full: {}"},
    {"shared-nearly-full", "Static shared memory is nearly full: {}"},
    {"parameter-nearly-full", "The parameters are near their limit: {}"},
    {"link-may-overflow", "These objects may not fit once they are linked: {}"},
    {"unread-constant", "No kernel reads {} of constants"},
    {"constant-padding", "Padding between constants takes {}"},
    {"struct-padding", "Padding in a struct takes {}"},
    {"duplicate-table", "Spare copies of a table take {}"},
    {"equal-tables", "Tables with the same contents take {}"},
    {"table-in-many-modules", "A table is copied into several modules: {}"},
    {"private-copy", "The host writes another copy than the kernel reads"},
    {"copy-past-symbol", "A copy runs past the end of a variable"},
    {"scattered-constant-read", "Each thread reads a constant table at its own index"},
    {"launch-fails", "A launch fails"},
    {doubtfulLaunchId, "A launch may fail"},
    {failedAllocationId, "An allocation of {} failed"},
    {"registers-cap-block", "Registers allow only smaller blocks"},
    {"one-more-block", "A little less shared memory would fit one more block"},
    {"register-spills", "Registers are spilled: {} of stores"},
    {"parameter-on-stack", "A parameter of {} is copied to the stack"},
    {"unbounded-stack", "The stack has no bound"},
    {"large-stack", "A large stack takes {} for each SM"},
    {"stack-reserves-device-memory", "A stack reserves device memory"},
    {"duplicate-kernel", "Spare copies of a kernel take {}"},
    {"fatbin-near-link-limit", "Device code is near the 2 GiB that a link can take: {}", false, true},
    {doubtfulGpuId, "There is no code for your GPU"},
    {"driver-disagrees", "The driver gives another size"},
    {"driver-refuses-module", "The driver does not load a module"},
    {"device-limit-differs", "Your GPU has another limit"},
    {"small-stack", "A small stack takes {} for each SM", true},
    {"dynamic-shared-room", "How much dynamic shared memory a kernel can ask for", true},
    {"compiler-literals", "The compiler's literals take {}", true},
    {"math-tables", "Tables of the math library take {}", true},
    {"curand-tables", "Tables of cuRAND take {}", true},
    {"device-runtime", "The device runtime takes {}", true},
    {"device-strings", "Strings of printf and assert take {}", true},
};

const Title* titleFor(const Finding& finding)
{
    const Title* title = std::ranges::find(titles, finding.id, &Title::id);
    return title == std::end(titles) ? nullptr : title;
}

} // namespace

std::string titleOf(const Snapshot& snapshot, const Finding& finding)
{
    const std::string more = finding.count > 1 ? fmt::format(", and {} more like it", grouped(finding.count - 1)) : "";
    const std::string source = finding.file.empty() ? "" : ", at " + shortPlace(finding.file, finding.line);
    if (finding.failure)
        return failureHeadline(snapshot.failures[*finding.failure]) + source + more;
    const Title* title = titleFor(finding);
    if (title == nullptr)
        return finding.message;
    std::string what =
        fmt::format(fmt::runtime(title->what), finding.bytes ? bytesText(*finding.bytes) : "an unknown size");
    if (title->isOfFile)
        return what + more;
    // No tool has confirmed it.
    if (const Module& module = snapshot.modules[finding.place.module];
        module.basis == Basis::Predicted && module.partial)
        what += " (predicted)";
    const bool isOfVariable = !finding.symbols.empty() && !finding.place.kernel && finding.severity != Severity::Error;
    return fmt::format("{}, in {}{}{}{}", what, isOfVariable ? someNames({finding.symbols.front()}) + " of " : "",
                       placeLabel(snapshot, finding.place), source, more);
}

bool isTrivia(const Finding& finding)
{
    const Title* title = titleFor(finding);
    return finding.severity == Severity::Note && title != nullptr && title->isTrivia;
}

} // namespace cuatlas
