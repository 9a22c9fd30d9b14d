#include "core/analysis/findings/table_copies.h"

#include "core/analysis/findings/collector.h"
#include "core/analysis/verdict.h"
#include "core/base/text.h"
#include "core/base/tuple_hash.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory_resource>
#include <unordered_map>

namespace cuatlas {
namespace {

/// Tables of different names with the same initial value.
void findEqualTables(const Snapshot& snapshot, std::size_t module, const Region& region, Candidates& found)
{
    std::map<std::pair<std::size_t, Bytes>, std::map<std::string, const Allocation*>> byContents;
    for (const Allocation& table : region.allocations)
        if (table.provenance().contents != 0 && table.origin == Origin::User)
            byContents[{table.provenance().contents, table.size}].emplace(demangled(table.symbol), &table);
    for (const auto& entry : byContents) {
        if (entry.second.size() < 2)
            continue;
        const Bytes size = entry.first.second;
        found.push_back({"equal-tables",
                         Severity::Note,
                         {module},
                         region.role,
                         size * (entry.second.size() - 1),
                         entry.second.begin()->first,
                         [&snapshot, size, tables = entry.second](Finding& finding) {
                             for (const auto& table : tables)
                                 addSubject(finding, *table.second);
                             finding.message =
                                 fmt::format("{} in {} start with the same {}.", someNames(finding.symbols),
                                             placeLabel(snapshot, finding.place), bytesText(size));
                             finding.cure = "If nothing writes to them, keep one and use it for all.";
                         }});
    }
}

void findCopiesInGlobalMemory(const Snapshot& snapshot, std::size_t module, const Region& region, Candidates& found)
{
    for (const Declared& table : declarationsIn(region, smallestHashedTable))
        if (table.copies.size() > 1)
            found.push_back({"duplicate-table",
                             Severity::Note,
                             {module},
                             region.role,
                             table.size - table.first().size,
                             demangled(table.first().symbol),
                             [&snapshot, table](Finding& finding) {
                                 addSubject(finding, table.first());
                                 finding.message = fmt::format("{}, in the global memory of {}.", copiesText(table),
                                                               placeLabel(snapshot, finding.place));
                                 finding.cure = "Unless each file needs its own, declare it extern in its header and "
                                                "define it in one file.";
                             }});
}

} // namespace

std::vector<Declared> declarationsIn(const Region& region, Bytes smallest)
{
    const bool mayHaveSpares = std::ranges::any_of(
        region.allocations, [](const Allocation& allocation) { return !allocation.provenance().spareOf.empty(); });
    using Key = std::tuple<std::string, std::string_view, int, Bytes>;
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<Key, std::size_t, TupleHash> indexOf(region.allocations.size(), &memory);
    std::unordered_map<std::string, std::size_t> bySpareName;
    std::vector<Declared> all;
    for (const Allocation& allocation : region.allocations) {
        if (allocation.size < smallest)
            continue;
        const Provenance& provenance = allocation.provenance();
        std::size_t index = all.size();
        if (allocation.kind == AllocationKind::Variable && allocation.origin == Origin::User) {
            const auto key = std::tuple(demangled(allocation.symbol), std::string_view(provenance.file),
                                        provenance.line, allocation.size);
            index = indexOf.try_emplace(key, index).first->second;
            all.resize(std::max(all.size(), index + 1));
            if (mayHaveSpares)
                bySpareName.emplace(shortName(allocation.symbol), index);
        } else if (const auto original = bySpareName.find(provenance.spareOf); original != bySpareName.end()) {
            index = original->second;
        } else {
            continue;
        }
        all[index].copies.push_back(&allocation);
        all[index].size += allocation.size;
    }
    std::ranges::stable_sort(all, std::greater(), &Declared::size);
    return all;
}

std::string copiesText(const Declared& table)
{
    return fmt::format("{} is stored {} times, {} each", shortName(table.first().symbol), table.copies.size(),
                       bytesText(table.first().size));
}

void findTableCopies(const Snapshot& snapshot, const Place& place, Candidates& found)
{
    const std::size_t module = place.module;
    for (const Region& region : snapshot.modules[module].regions) {
        findEqualTables(snapshot, module, region, found);
        if (region.space == Space::Global)
            findCopiesInGlobalMemory(snapshot, module, region, found);
    }
}

} // namespace cuatlas
