#include "core/analysis/findings/collector.h"
#include "core/analysis/verdict.h"
#include "core/base/text.h"
#include "core/model/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {
namespace {

/// A struct that another order makes smaller.
struct Waste {
    const Record* record = nullptr;
    std::string type;
    Bytes size = 0;
    Bytes reordered = 0;
    Bytes copies = 0;

    Bytes saved() const { return copies * (size - reordered); }
};

/// Without the padding. Empty where one of them cannot move, or they are not plain fields.
std::vector<const Field*> mostAlignedFirst(const Record& record)
{
    std::vector<const Field*> fields;
    for (const Field& field : record.fields) {
        if (!field.isPadding && (field.alignment == 0 || record.kind != Record::Kind::Struct))
            return {};
        if (!field.isPadding)
            fields.push_back(&field);
    }
    std::ranges::stable_sort(fields, std::greater(), &Field::alignment);
    return fields;
}

void findWaste(const Shape& shape, const std::string& type, Bytes size, Bytes copies, Waste& worst)
{
    if (!shape.record)
        return;
    Waste waste{shape.record.get(), type.substr(0, type.find('[')), shape.elementSize(size), 0,
                copies * std::max<Bytes>(shape.count, 1)};
    const std::vector<const Field*> fields = mostAlignedFirst(*shape.record);
    for (const Field* field : fields)
        waste.reordered = alignUp(waste.reordered, field->alignment) + field->size;
    if (!fields.empty()) {
        // Padding at its end that the fields do not explain is that of an alignas on the struct.
        const Field& last = shape.record->fields.back();
        Bytes alignment = fields.front()->alignment;
        while (last.isPadding && last.size >= alignment)
            alignment *= 2;
        waste.reordered = alignUp(waste.reordered, alignment);
        if (waste.reordered < waste.size && waste.saved() > worst.saved())
            worst = waste;
    }
    if (shape.record->kind != Record::Kind::Union)
        for (const Field& field : shape.record->fields)
            findWaste(field.shape, field.type, field.size, waste.copies, worst);
}

void findIn(const Snapshot& snapshot, const Place& place, const std::vector<Region>& regions, const Function* owner,
            Candidates& found)
{
    for (const Region& region : regions)
        for (const Allocation& variable : region.allocations) {
            const Provenance& known = variable.provenance();
            Waste waste;
            findWaste(known.shape, known.type, variable.size, 1, waste);
            const bool makesItFit = region.overflows() && waste.saved() >= region.used - *region.limit;
            if (known.inLibrary || (owner != nullptr && owner->source().inLibrary) ||
                !(makesItFit || (waste.saved() >= 256 && 20 * waste.saved() >= variable.size)))
                continue;
            found.push_back(
                {"struct-padding", makesItFit ? Severity::Warning : Severity::Note, place, region.role, waste.saved(),
                 waste.type, [&snapshot, &region, &variable, owner, waste, makesItFit](Finding& finding) {
                     std::vector<std::string> order;
                     for (const Field* field : mostAlignedFirst(*waste.record))
                         order.push_back(fieldLabel(*field));
                     const std::string name =
                         allocationNames(region, owner)[&variable - region.allocations.data()].brief;
                     finding.message = fmt::format("{} takes {}, and would take {} with its fields in another order. "
                                                   "That saves {} in {} of {}{}.",
                                                   waste.type, bytesText(waste.size), grouped(waste.reordered),
                                                   bytesText(waste.saved()), name, placeLabel(snapshot, finding.place),
                                                   makesItFit ? ", which is enough to fit" : "");
                     finding.cure =
                         fmt::format("Declare its fields in the order {}, and change any initialiser list to match.",
                                     listed(order));
                     if (!variable.symbol.empty())
                         finding.symbols = {variable.symbol};
                     finding.file = waste.record->file;
                     finding.line = waste.record->line;
                 }});
        }
}

} // namespace

void findFieldPadding(const Snapshot& snapshot, const Place& place, Candidates& found)
{
    const Module& module = snapshot.modules[place.module];
    if (!module.hasTypes)
        return;
    findIn(snapshot, place, module.regions, nullptr, found);
    for (std::size_t kernel = 0; kernel < module.kernels.size(); ++kernel)
        findIn(snapshot, {place.module, kernel}, module.kernels[kernel].regions, &module.kernels[kernel], found);
}

} // namespace cuatlas
