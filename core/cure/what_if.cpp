#include "core/cure/what_if.h"

#include "core/base/text.h"
#include "core/layout/bank_layout.h"
#include "core/layout/shared_layout.h"
#include "core/model/launch_rules.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {
namespace {

/// The region's allocations without padding and reserved bytes, after the edits. Empty where none of them applies.
std::optional<std::vector<Allocation>> editedVariables(const Region& region, const std::vector<Edit>& edits)
{
    std::vector<Allocation> variables;
    bool touched = false;
    for (Allocation variable : region.allocations) {
        if (variable.kind == AllocationKind::Padding || variable.kind == AllocationKind::Reserved)
            continue;
        const std::string name = variable.symbol.empty() ? std::string() : demangled(variable.symbol);
        for (const Edit& edit : edits) {
            if (variable.size != 0 && edit.space == region.space && edit.appliesTo(name, variable)) {
                edit.change(variable);
                touched = true;
            }
        }
        if (variable.size != 0)
            variables.push_back(std::move(variable));
    }
    return touched ? std::optional(std::move(variables)) : std::nullopt;
}

void fill(Region& region, Placement placement, bool exact)
{
    region.used = placement.end;
    region.allocations = coverExactly(std::move(placement.allocations), region.used);
    if (!exact)
        region.certainty = Certainty::Approximate;
}

bool alignmentsKnown(const std::vector<Allocation>& variables)
{
    return std::ranges::count(variables, 0U, &Allocation::alignment) == 0;
}

/// Where kernels do not stand alone their arrays are packed and overlaid, which this only comes near.
bool editSharedMemory(Module& module, const std::vector<Edit>& edits)
{
    const bool anyDynamic =
        std::ranges::any_of(module.kernels, [](const Function& kernel) { return kernel.usesDynamicShared == true; });
    const Bytes dynamicAlignment = std::max(module.dynamicAlignment, anyDynamic ? leastDynamicAlignment : 0);
    bool touched = false;
    for (Function& kernel : module.kernels) {
        Region* region = findRegion(kernel.regions, Role::StaticShared);
        const auto variables = region != nullptr ? editedVariables(*region, edits) : std::nullopt;
        if (!variables)
            continue;
        Region edited = sharedMemoryAlone(*variables, dynamicAlignment, modeOf(module));
        // A tool or a device may have given another limit than the architecture's.
        edited.limit = *region->limit - region->reserved() + edited.reserved();
        edited.offsetsKnown = region->offsetsKnown;
        edited.certainty = alignmentsKnown(*variables) ? region->certainty : Certainty::Approximate;
        *region = std::move(edited);
        std::erase_if(module.refusals, [&](const Refusal& refusal) {
            return refusal.role == Role::StaticShared && refusal.kernel == kernel.symbol;
        });
        touched = true;
    }
    // There one kernel's array can move another kernel's, or lie in bytes that have no name.
    for (Function& kernel : module.kernels)
        if (Region* region = findRegion(kernel.regions, Role::StaticShared);
            region != nullptr && !kernelsStandAlone(modeOf(module)) && (touched || !module.linkedFrom.empty()))
            region->certainty = Certainty::Approximate;
    return touched;
}

bool editGlobalMemory(Module& module, const std::vector<Edit>& edits)
{
    bool touched = false;
    for (Region& region : module.regions) {
        auto variables = region.space == Space::Global ? editedVariables(region, edits) : std::nullopt;
        if (!variables)
            continue;
        const bool onePiece = module.linkedFrom.empty() && alignmentsKnown(*variables);
        fill(
            region,
            placeInOrder(std::move(*variables), onePiece ? orderOf(Space::Global, modeOf(module)) : SectionOrder::Kept),
            onePiece);
        touched = true;
    }
    return touched;
}

void addToGlobalMemory(Module& module, const std::vector<Allocation>& moved)
{
    Placement placement = placeInOrder(moved, SectionOrder::Kept);
    if (placement.end == 0)
        return;
    Region& region = module.regions.emplace_back(globalMemory(Role::Unsplit, 0));
    fill(region, std::move(placement), false);
    region.offsetsKnown = false;
}

} // namespace

Snapshot withEdits(const Snapshot& snapshot, const std::vector<Edit>& edits)
{
    std::vector<std::string> texts;
    std::ranges::transform(edits, std::back_inserter(texts), &Edit::text);
    const auto isIn = [&](Space space) { return std::ranges::count(edits, space, &Edit::space) > 0; };
    Snapshot imagined = snapshot;
    // The driver has confirmed the real map, not this one.
    imagined.probe = nullptr;
    for (std::size_t index = 0; index < snapshot.modules.size(); ++index) {
        const Module& real = snapshot.modules[index];
        Module& module = imagined.modules[index];
        bool touched = isIn(Space::Shared) && editSharedMemory(module, edits);
        touched |= isIn(Space::Global) && editGlobalMemory(module, edits);
        std::string note = fmt::format("What if you {}? This map is a prediction.", listed(texts));
        if (EditedBank edited =
                isIn(Space::Constant) && real.userBank() != nullptr ? layOutBank(snapshot, real, edits) : EditedBank();
            edited.touched) {
            *findRegion(module.regions, Role::User) = std::move(edited.bank);
            addToGlobalMemory(module, edited.moved);
            std::erase_if(module.refusals, [](const Refusal& refusal) { return refusal.role == Role::User; });
            note += fmt::format(" The real bank holds {}.", bytesText(real.userBank()->used));
            touched = true;
        }
        if (!touched)
            continue;
        if (isIn(Space::Global) && globalBytes(real))
            note += fmt::format(" Global memory goes from {} to {}.", grouped(*globalBytes(real)),
                                bytesText(*globalBytes(module)));
        module.whatIf = true;
        module.basis = Basis::Predicted;
        module.cubin = nullptr;
        module.notes = {note};
        settleLaunches(module);
    }
    return imagined;
}

} // namespace cuatlas
