#include "core/diff/diff_items.h"

#include "core/base/text.h"
#include "core/diff/matching.h"
#include "core/model/labels.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace cuatlas {
namespace {

bool isAlike(const Allocation& a, const Allocation& b)
{
    return a.size == b.size && a.kind == b.kind && a.symbol == b.symbol &&
           a.provenance().description == b.provenance().description;
}

/// Spares most regions of a large library the work of naming their allocations.
bool isPlainlySame(const RegionSide& before, const RegionSide& after)
{
    return std::ranges::equal(before.regions, after.regions, [](const Region* a, const Region* b) {
        return std::ranges::equal(a->allocations, b->allocations, isAlike);
    });
}

/// As a log's banks are, and the shared memory of an optimised cubin.
bool isNameless(const RegionSide& side)
{
    bool hasUnnamed = false;
    for (const Region* region : side.regions)
        for (const Allocation& allocation : region->allocations) {
            if (allocation.kind == AllocationKind::Reserved)
                continue;
            if (allocation.kind == AllocationKind::Parameter || !allocation.symbol.empty() ||
                !allocation.provenance().description.empty())
                return false;
            hasUnnamed = true;
        }
    return hasUnnamed;
}

std::int64_t usedBy(const RegionSide& side)
{
    std::int64_t used = 0;
    for (const Region* region : side.regions)
        used += std::int64_t(region->used);
    return used;
}

void addFieldDiffs(const Shape& before, const Shape& after, const std::string& path, std::vector<FieldDiff>& diffs)
{
    if (!before.record || !after.record)
        return;
    std::map<std::string, std::pair<const Field*, const Field*>> byName;
    for (const Field& field : before.record->fields)
        byName[fieldLabel(field)].first = field.isPadding ? nullptr : &field;
    for (const Field& field : after.record->fields)
        byName[fieldLabel(field)].second = field.isPadding ? nullptr : &field;
    const std::string prefix = path + (after.count > 0 ? "[]." : ".");
    for (const auto& [name, both] : byName) {
        const auto& [old, now] = both;
        const FieldDiff diff{prefix + name, {old != nullptr ? old->size : 0, now != nullptr ? now->size : 0}};
        const std::size_t known = diffs.size();
        if (diff.size.differs() && old != nullptr && now != nullptr && old->shape.count == now->shape.count)
            addFieldDiffs(old->shape, now->shape, diff.path, diffs);
        if (diff.size.differs() && diffs.size() == known)
            diffs.push_back(diff);
    }
}

/// Replaces `name` where the allocation is one of many that the compiler numbers.
std::string keyOf(const Allocation& allocation, AllocationName& name, bool ofFunction)
{
    const Provenance& provenance = allocation.provenance();
    if (provenance.addressOf.starts_with("$str") || provenance.addressOf.starts_with("__unnamed_"))
        name.brief = name.whole = "addresses of strings";
    else if (allocation.origin == Origin::Strings)
        name.brief = name.whole = originLabel(Origin::Strings);
    else if (provenance.description.empty() && !allocation.symbol.empty())
        // The whole name of a kernel's own variable repeats the kernel's parameters, which may have changed.
        return ofFunction ? name.brief : stableName(allocation.symbol);
    // A parameter's type can name a namespace that changes with the flags.
    return name.parameter != 0 ? std::to_string(name.parameter) : name.brief;
}

} // namespace

Change changeOf(const Delta& delta)
{
    if (!delta.differs())
        return Change::Same;
    return *delta.growth() > 0 ? Change::Grew : Change::Shrank;
}

Change changeOfSize(const Delta& size)
{
    return size.before == 0 ? Change::Came : size.after == 0 ? Change::Went : changeOf(size);
}

std::vector<ItemDiff> diffItems(const RegionSide& before, const RegionSide& after)
{
    if (isPlainlySame(before, after))
        return {};
    // What only one side names has neither come nor gone.
    if (const Delta used{usedBy(before), usedBy(after)};
        isNameless(before) != isNameless(after) && used.before != 0 && used.after != 0) {
        if (!used.differs())
            return {};
        const std::string name = "bytes that only one side names";
        return {{.name = name, .wholeName = name, .change = changeOf(used), .size = used, .copies = {1, 1}}};
    }

    std::vector<ItemDiff> items;
    std::unordered_map<std::string, std::size_t> itemOfKey;
    for (const auto& [side, figure] : {std::pair(&after, &Delta::after), std::pair(&before, &Delta::before)})
        for (const Region* region : side->regions) {
            std::vector<AllocationName> names = allocationNames(*region, side->owner);
            for (std::size_t index = 0; index < names.size(); ++index) {
                const Allocation& allocation = region->allocations[index];
                const auto [entry, isNew] =
                    itemOfKey.try_emplace(keyOf(allocation, names[index], side->owner != nullptr), items.size());
                if (isNew)
                    items.push_back({.name = std::move(names[index].brief),
                                     .wholeName = std::move(names[index].whole),
                                     .size = {0, 0},
                                     .copies = {0, 0},
                                     .allocation = &allocation});
                ItemDiff& item = items[entry->second];
                if (side == &before && item.size.after != 0 && item.size.before == 0) {
                    addFieldDiffs(allocation.provenance().shape, item.allocation->provenance().shape, "", item.fields);
                    std::ranges::stable_sort(item.fields, std::greater(),
                                             [](const FieldDiff& field) { return std::abs(*field.size.growth()); });
                }
                *(item.size.*figure) += std::int64_t(allocation.size);
                const bool isCopy = allocation.kind == AllocationKind::Variable;
                item.copies.*figure = isCopy ? *(item.copies.*figure) + 1 : 1;
            }
        }
    std::erase_if(items, [](const ItemDiff& item) { return !item.size.differs(); });
    for (ItemDiff& item : items)
        item.change = changeOfSize(item.size);
    std::ranges::stable_sort(items, std::greater(), [](const ItemDiff& item) { return std::abs(*item.size.growth()); });
    return items;
}

} // namespace cuatlas
