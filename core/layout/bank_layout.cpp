#include "core/layout/bank_layout.h"

#include "core/layout/placement.h"
#include "core/model/symbols.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace cuatlas {
namespace {

using Variables = std::vector<Allocation>;

/// What one compiled file adds to a bank, without its padding.
struct Section {
    std::string object;
    Variables variables;
    /// ptxas sorts it by alignment, and does not keep the order of declaration.
    bool sorted = false;
};

Bytes lowestBit(Bytes number)
{
    return number & (~number + 1);
}

bool isSpareCopy(const Allocation& allocation)
{
    return !allocation.provenance().spareOf.empty();
}

class Layout {
public:
    Layout(const Snapshot& snapshot, const Module& module) : m_module(module)
    {
        for (const std::string& name : module.linkedFrom) {
            // The objects also hold what an overfull link has dropped, and what comes back once it fits.
            const auto object = std::ranges::find_if(snapshot.modules, [&](const Module& other) {
                return other.relocatable && other.arch == module.arch && other.name == name && other.userBank();
            });
            if (object != snapshot.modules.end())
                addSection(name, *object->userBank(), true, {});
            else
                addSection(name, *module.userBank(), true, name);
        }
        if (m_sections.empty())
            addSection({}, *module.userBank(), module.relocatable || module.debug, {});
        for (const Allocation& allocation : module.userBank()->allocations)
            m_shown.emplace(allocation.symbol, &allocation);
    }

    /// Returns whether any edit had something to change.
    bool apply(const std::vector<Edit>& edits)
    {
        for (const Edit& edit : edits)
            if (edit.kind == Edit::Kind::Add)
                add(edit);
        for (Section& section : m_sections) {
            for (Allocation& variable : section.variables) {
                const std::string name = demangled(variable.symbol);
                for (const Edit& edit : edits)
                    if (variable.size != 0 && edit.space == Space::Constant && edit.appliesTo(name, variable))
                        change(variable, edit);
            }
            std::erase_if(section.variables, [](const Allocation& variable) { return variable.size == 0; });
            for (const Edit& edit : edits)
                if (edit.kind == Edit::Kind::Reorder && edit.module == m_module.name && !section.sorted)
                    reorder(section.variables);
        }
        return m_touched;
    }

    Region bank() const
    {
        Placement placed = joinedSections();
        bool exact = m_alignmentsKnown;
        if (placed.end > constantBankLimit && !m_module.linkedFrom.empty()) {
            if (!repackingIsKnown(m_module.toolkit)) {
                exact = false;
            } else if (std::ranges::none_of(placed.allocations, crashesTheRepacking)) {
                // Whether host code names an unread variable, and so keeps it, is not known here.
                exact &= std::ranges::none_of(placed.allocations, isUnread);
                std::erase_if(placed.allocations,
                              [](const Allocation& one) { return isSpareCopy(one) || isUnread(one); });
                placed = repacked(std::move(placed.allocations));
            }
        }
        Region region =
            constantBank(m_module.arch, *m_module.userBank()->bank, placed.end, std::move(placed.allocations));
        region.limit = m_module.userBank()->limit;
        region.certainty = exact ? Certainty::Exact : Certainty::Approximate;
        return region;
    }

    const Variables& moved() const { return m_moved; }

private:
    Placement joinedSections() const
    {
        Placement placed;
        std::set<std::string> weakSeen;
        for (const Section& section : m_sections) {
            Variables variables = section.variables;
            if (section.sorted && packsConstants(m_module.toolkit))
                std::ranges::stable_sort(variables, packsBefore<Allocation>);
            for (const Allocation& variable : variables)
                placed.end = alignUp(placed.end, variable.alignment);
            for (const Allocation& variable : variables) {
                const bool spare =
                    variable.provenance().linkage == Linkage::Weak && !weakSeen.insert(variable.symbol).second;
                placed.append(spare ? spareCopyOf(variable) : asLinked(variable, section.object));
            }
        }
        return placed;
    }

    static bool isUnread(const Allocation& variable)
    {
        return variable.provenance().readBy && variable.provenance().readBy->empty();
    }

    static bool crashesTheRepacking(const Allocation& variable)
    {
        const Linkage linkage = variable.provenance().linkage;
        return (linkage == Linkage::Internal || linkage == Linkage::Weak) && !isUnread(variable);
    }

    /// Only the link knows a variable's readers, and one that the link has dropped has none.
    Allocation asLinked(Allocation variable, const std::string& object) const
    {
        if (object.empty() || variable.symbol.empty() || m_added.contains(variable.symbol))
            return variable;
        const auto shown = m_shown.find(variable.symbol);
        Provenance& provenance = variable.editProvenance();
        provenance.object = object;
        provenance.readBy = shown != m_shown.end() ? shown->second->provenance().readBy : std::vector<std::string>();
        return variable;
    }

    void addSection(const std::string& object, const Region& bank, bool sorted, const std::string& onlyOf)
    {
        Section& section = m_sections.emplace_back(Section{.object = object, .sorted = sorted});
        Bytes padding = 0;
        for (Allocation allocation : bank.allocations) {
            const bool isPadding = allocation.kind == AllocationKind::Padding && !isSpareCopy(allocation);
            const Bytes before = std::exchange(padding, isPadding ? allocation.size : 0);
            if (isPadding || (!onlyOf.empty() && allocation.provenance().object != onlyOf))
                continue;
            if (allocation.alignment == 0) {
                // A cubin records none, so take one that explains where the variable lies.
                m_alignmentsKnown = false;
                Bytes guess = std::min<Bytes>(lowestBit(allocation.offset | allocation.size), 4);
                while (guess <= before)
                    guess *= 2;
                allocation.alignment = std::uint32_t(guess);
                section.sorted = false;
            }
            section.variables.push_back(std::move(allocation));
        }
    }

    void add(const Edit& edit)
    {
        auto section = std::ranges::find(m_sections, edit.module, &Section::object);
        if (edit.module == m_module.name)
            section = m_module.linkedFrom.empty() ? m_sections.begin() : m_sections.emplace(m_sections.end());
        if (section == m_sections.end())
            return;
        Allocation table{
            .kind = AllocationKind::Variable, .alignment = edit.alignment, .size = edit.size, .symbol = edit.variable};
        table.editProvenance().linkage = Linkage::External;
        m_added.insert(edit.variable);
        // It is declared last. In whole-program code every variable is internal, and so is the new one.
        Variables& variables = section->variables;
        const bool allInternal = !section->sorted && std::ranges::all_of(variables, isInternal);
        if (allInternal)
            table.editProvenance().linkage = Linkage::Internal;
        variables.insert(allInternal ? variables.end() : std::ranges::find_if(variables, isInternal), std::move(table));
        m_touched = true;
    }

    static bool isInternal(const Allocation& variable) { return variable.provenance().linkage == Linkage::Internal; }

    void change(Allocation& variable, const Edit& edit)
    {
        m_touched = true;
        if (edit.kind == Edit::Kind::MoveToGlobal)
            m_moved.push_back(variable);
        edit.change(variable);
    }

    /// Statics come last whatever their place in the source, and a header's variables are not the user's to move.
    void reorder(Variables& variables)
    {
        std::vector<std::size_t> places;
        Variables movable;
        for (std::size_t slot = 0; slot < variables.size(); ++slot) {
            if (variables[slot].kind == AllocationKind::Variable && variables[slot].origin == Origin::User) {
                places.push_back(slot);
                movable.push_back(variables[slot]);
            }
        }
        std::ranges::stable_sort(movable, {}, [](const Allocation& variable) {
            return std::pair(isInternal(variable), -std::int64_t(variable.alignment));
        });
        for (std::size_t index = 0; index < places.size(); ++index)
            variables[places[index]] = movable[index];
        m_touched = true;
    }

    const Module& m_module;
    std::vector<Section> m_sections;
    std::map<std::string_view, const Allocation*> m_shown;
    std::set<std::string> m_added;
    Variables m_moved;
    bool m_alignmentsKnown = true;
    bool m_touched = false;
};

} // namespace

EditedBank layOutBank(const Snapshot& snapshot, const Module& module, const std::vector<Edit>& edits)
{
    Layout layout(snapshot, module);
    const bool rulesHold = layout.bank().used == module.userBank()->used &&
                           (module.userBank()->certainty != Certainty::Approximate || !module.linkedFrom.empty());
    const bool touched = layout.apply(edits);
    EditedBank edited{layout.bank(), layout.moved(), touched};
    if (!rulesHold)
        edited.bank.certainty = Certainty::Approximate;
    return edited;
}

Region bankAfter(const Snapshot& snapshot, std::size_t module, const std::vector<Edit>& edits)
{
    return layOutBank(snapshot, snapshot.modules[module], edits).bank;
}

} // namespace cuatlas
