#include "core/diff/matching.h"

#include "core/base/text.h"
#include "core/model/symbols.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

namespace cuatlas {
namespace {

constexpr auto npos = std::string::npos;
constexpr std::string_view digits = "0123456789";

/// For a name that is still mangled: "34_INTERNAL_5fde53de_4_k_cu__Z3pubPf" says how long it is.
void eraseMangledFileNames(std::string& name)
{
    for (const std::string_view marker : {"_INTERNAL_", "_GLOBAL__N_"})
        for (std::size_t at = name.find(marker); at != npos; at = name.find(marker, at + 1)) {
            const std::size_t start = at == 0 ? 0 : name.find_last_not_of(digits, at - 1) + 1;
            // The name before it can end in digits too, so the longest length that fits is taken.
            for (std::size_t first = start; first < at; ++first)
                if (const auto length = parseNumber(std::string_view(name).substr(first, at - first));
                    length && *length <= name.size() - at) {
                    name.erase(first, at - first + *length);
                    at = first;
                    break;
                }
        }
}

/// CUB and Thrust wrap everything in a namespace that spells out their version and every architecture.
void eraseVersionNamespaces(std::string& name)
{
    for (const std::string_view marker : {"::CUB_", "::THRUST_", "::_V_"})
        for (std::size_t at = name.find(marker); at != npos;) {
            const std::size_t version = at + marker.size();
            const std::size_t end = name.find("::", version);
            const bool isTag = end != npos && contains(digits, name.substr(version, 1));
            if (isTag)
                name.erase(at, end - at);
            at = name.find(marker, isTag ? at : version);
        }
}

/// Pairs items off in rounds. Each round sees only what the ones before have left.
class Pairing {
public:
    Pairing(std::size_t before, std::size_t after) : m_taken(before), m_counterparts(after) {}

    bool isOpen(std::size_t before, std::size_t after) const { return !m_taken[before] && !m_counterparts[after]; }
    void pair(std::size_t before, std::size_t after)
    {
        m_taken[before] = true;
        m_counterparts[after] = before;
    }

    /// Those with equal keys, in their order. `keyOf` takes the side (true for the new one) and an index.
    void byKey(auto keyOf, bool onlyIfUnique = false)
    {
        using Key = decltype(keyOf(true, 0));
        std::map<Key, std::pair<std::vector<std::size_t>, std::vector<std::size_t>>> groups;
        for (std::size_t index = 0; index < m_taken.size(); ++index)
            if (!m_taken[index])
                groups[keyOf(false, index)].first.push_back(index);
        for (std::size_t index = 0; index < m_counterparts.size() && !groups.empty(); ++index)
            if (!m_counterparts[index])
                groups[keyOf(true, index)].second.push_back(index);
        for (const auto& [key, group] : groups)
            if (!onlyIfUnique || (group.first.size() == 1 && group.second.size() == 1))
                for (std::size_t i = 0; i < std::min(group.first.size(), group.second.size()); ++i)
                    pair(group.first[i], group.second[i]);
    }

    const Counterparts& counterparts() const { return m_counterparts; }

private:
    std::vector<bool> m_taken;
    Counterparts m_counterparts;
};

/// Hashes of the names of the module's kernels and of the user's variables, sorted and each once.
std::vector<std::size_t> contentsOf(const Module& module)
{
    std::set<std::size_t> names;
    for (const Function& kernel : module.kernels)
        names.insert(std::hash<std::string>()(stableName(kernel.symbol)));
    for (const Region& region : module.regions)
        for (const Allocation& allocation : region.allocations)
            if (allocation.origin == Origin::User && !allocation.symbol.empty())
                names.insert(std::hash<std::string>()(stableName(allocation.symbol)));
    return {names.begin(), names.end()};
}

bool hasOneArch(const Snapshot& snapshot)
{
    return std::ranges::all_of(snapshot.modules,
                               [&](const Module& module) { return module.arch == snapshot.modules.front().arch; });
}

/// Only modules of one kind can match.
using ModuleKind = std::pair<std::optional<Arch>, bool>;

struct Outline {
    ModuleKind kind;
    std::string_view name;
    std::vector<std::size_t> contents;
};

/// Pairs the modules that have at least half of the smaller one's names in common, the most alike first.
void pairByContents(Pairing& pairing, const std::vector<Outline>& before, const std::vector<Outline>& after)
{
    // A name that a header brings into many modules tells none of them apart.
    constexpr std::size_t mostHolders = 16;
    std::map<std::pair<ModuleKind, std::size_t>, std::vector<std::size_t>> holders;
    std::vector<bool> taken(before.size());
    for (const auto& counterpart : pairing.counterparts())
        if (counterpart)
            taken[*counterpart] = true;
    for (std::size_t old = 0; old < before.size(); ++old)
        if (!taken[old])
            for (const std::size_t name : before[old].contents)
                holders[{before[old].kind, name}].push_back(old);

    std::vector<std::tuple<double, std::size_t, std::size_t>> candidates;
    for (std::size_t now = 0; now < after.size(); ++now) {
        std::map<std::size_t, std::size_t> common;
        if (!pairing.counterparts()[now])
            for (const std::size_t name : after[now].contents)
                if (const auto found = holders.find({after[now].kind, name});
                    found != holders.end() && found->second.size() <= mostHolders)
                    for (const std::size_t old : found->second)
                        ++common[old];
        for (const auto& [old, count] : common) {
            const std::size_t oldSize = before[old].contents.size();
            const std::size_t newSize = after[now].contents.size();
            const double likeness = double(count) / double(oldSize + newSize - count);
            if (2 * count >= std::min(oldSize, newSize))
                candidates.emplace_back(-likeness - (before[old].name == after[now].name ? 0.5 : 0), old, now);
        }
    }
    std::ranges::sort(candidates);
    for (const auto& [rank, old, now] : candidates)
        if (pairing.isOpen(old, now))
            pairing.pair(old, now);
}

} // namespace

std::string stableName(std::string_view symbol)
{
    std::string name = demangled(symbol);
    eraseMangledFileNames(name);
    eraseVersionNamespaces(name);
    // The compiler numbers what it makes up in the order in which it meets it.
    const std::string_view plain = undecorated(symbol);
    if (!plain.starts_with("_Z") && (plain.starts_with("$__internal_") || originOfSymbol(plain) == Origin::Toolchain))
        std::erase_if(name, [](unsigned char c) { return std::isdigit(c) != 0; });
    return name;
}

Counterparts matchFunctions(const std::vector<Function>& before, const std::vector<Function>& after)
{
    const auto at = [&](bool isNew, std::size_t index) -> const Function& { return (isNew ? after : before)[index]; };
    Pairing pairing(before.size(), after.size());
    // Static functions of several files share a name, so those of one size go together first.
    pairing.byKey([&](bool isNew, std::size_t index) {
        return std::pair(at(isNew, index).codeBytes, std::string_view(at(isNew, index).symbol));
    });
    pairing.byKey([&](bool isNew, std::size_t index) {
        return std::pair(at(isNew, index).codeBytes, stableName(at(isNew, index).symbol));
    });
    pairing.byKey([&](bool isNew, std::size_t index) { return stableName(at(isNew, index).symbol); });
    pairing.byKey(
        [&](bool isNew, std::size_t index) {
            const std::string name = shortName(at(isNew, index).symbol);
            // Folded template arguments may hide a difference.
            return contains(name, "…") ? stableName(at(isNew, index).symbol) : name;
        },
        true);
    // A tile size is often a template argument, and its growth is what a diff is for.
    pairing.byKey(
        [&](bool isNew, std::size_t index) {
            const std::string name = shortName(at(isNew, index).symbol);
            return name.substr(0, name.find('<'));
        },
        true);
    return pairing.counterparts();
}

Counterparts matchModules(const Snapshot& before, const Snapshot& after)
{
    const bool acrossArchs = hasOneArch(before) && hasOneArch(after);
    const auto outlinesOf = [&](const Snapshot& snapshot) {
        std::vector<Outline> outlines;
        outlines.reserve(snapshot.modules.size());
        for (const Module& module : snapshot.modules)
            outlines.push_back(
                {{acrossArchs ? std::nullopt : module.arch, module.relocatable}, module.name, contentsOf(module)});
        return outlines;
    };
    const std::vector<Outline> old = outlinesOf(before);
    const std::vector<Outline> now = outlinesOf(after);
    const auto at = [&](bool isNew, std::size_t index) -> const Outline& { return (isNew ? now : old)[index]; };

    Pairing pairing(old.size(), now.size());
    pairing.byKey([&](bool isNew, std::size_t index) {
        const Outline& it = at(isNew, index);
        return std::tuple(it.kind, it.name, it.contents);
    });
    pairing.byKey(
        [&](bool isNew, std::size_t index) { return std::pair(at(isNew, index).kind, at(isNew, index).contents); });
    pairByContents(pairing, old, now);
    pairing.byKey(
        [&](bool isNew, std::size_t index) { return std::pair(at(isNew, index).kind.first, at(isNew, index).name); });

    // Two inputs of one module each are meant to be compared, however little they have in common.
    std::map<std::optional<Arch>, std::pair<std::vector<std::size_t>, std::vector<std::size_t>>> byArch;
    const auto collect = [&](const Snapshot& snapshot, bool isNew) {
        const std::vector<bool> linked = wentIntoALink(snapshot.modules);
        for (std::size_t index = 0; index < linked.size(); ++index)
            if (auto& both = byArch[at(isNew, index).kind.first]; !linked[index])
                (isNew ? both.second : both.first).push_back(index);
    };
    collect(before, false);
    collect(after, true);
    for (const auto& [arch, both] : byArch)
        if (both.first.size() == 1 && both.second.size() == 1 && pairing.isOpen(both.first[0], both.second[0]))
            pairing.pair(both.first[0], both.second[0]);
    return pairing.counterparts();
}

} // namespace cuatlas
