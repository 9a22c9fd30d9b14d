#include "core/html/place_data.h"

#include "core/base/text.h"
#include "core/html/html_parts.h"
#include "core/html/tree_data.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"
#include "core/present/facts.h"
#include "core/present/overview.h"
#include "core/treemap/map_choice.h"

#include <unordered_map>

namespace cuatlas {
namespace {

using Value = ValuePool::Value;

class PlaceData {
public:
    PlaceData(ValuePool& pool, const PlaceContext& context)
        : m_pool(pool), m_context(context), m_survey(context.survey), m_snapshot(*m_survey.snapshot)
    {
        // A probe confirms each variable by itself.
        if (!m_snapshot.probe)
            m_like.emplace();
    }

    Value moduleData(const ListedModule& listed)
    {
        const Module& module = m_snapshot.modules[listed.module];
        const Value kernels = m_pool.list(listed.kernels, [&](std::size_t kernel) {
            return kernelData({listed.module, kernel});
        });
        return placeData(
            {listed.module},
            {{"name", m_pool.text(module.name)},
             {"title", m_pool.text(moduleTitle(module))},
             {"brief", m_pool.text(briefModuleTitle(module))},
             {"remarks", m_pool.text(moduleRemarks(module))},
             {"object", ValuePool::flag(module.relocatable)},
             {"hasKernelOver", ValuePool::flag(listed.hasKernelOver)},
             {"refusals", m_pool.list(module.refusals, [&](const Refusal& each) { return m_pool.text(each.text); })},
             {"notes", m_pool.texts(module.notes)},
             {"cures", m_pool.texts(curesOf(listed.module))},
             {"kernels", kernels}});
    }

private:
    Value verdictData(const MapSpec& spec)
    {
        const Gauge gauge = gaugeOfMap(m_snapshot, spec);
        Headline headline = headlineOf(m_snapshot, gauge, *m_survey.firstConcern, m_context.marks);
        if (gauge.place.kernel && gauge.place != spec.place)
            headline.marks.emplace_back(fullestKernelMark);
        const Verdict& verdict = headline.verdict;
        // The page puts a kernel's name back in, so that like kernels share their verdicts.
        const std::size_t at =
            spec.place.kernel && gauge.place == spec.place ? verdict.scope.rfind(m_placeLabel) : std::string::npos;
        const std::vector<std::string> scope =
            at == std::string::npos
                ? std::vector{verdict.scope}
                : std::vector{verdict.scope.substr(0, at), verdict.scope.substr(at + m_placeLabel.size())};
        return headlineData(m_pool, headline, scope);
    }

    /// A library has the same symbols for each of its architectures.
    Value templateNameOf(const Function& function)
    {
        const auto [entry, isNew] = m_templateNames.try_emplace(templateStem(function.symbol));
        if (isNew)
            entry->second = m_pool.text(templateName(function.symbol));
        return entry->second;
    }

    LikeRegions::Known pictureData(const MapSpec& spec)
    {
        const Tree tree = treeOf(m_snapshot, spec);
        const Region* region = tree.regionNear(Tree::root);
        std::vector<Fact> shares;
        if (region != nullptr)
            for (const Contribution& share : contributionsTo(*region))
                shares.push_back({share.object, grouped(share.size) + " B"});
        return {
            {"about", m_pool.textUnless(region != nullptr ? roleExplanation(region->role) : "", {})},
            {"empty", m_pool.textUnless(tree[Tree::root].isGroup() ? "" : whyEmpty(m_snapshot, spec), {})},
            {"legend", legendData(m_pool, tree)},
            {"objects", factsData(m_pool, shares)},
            {"root", treeData(m_pool, tree, m_like ? &*m_like : nullptr)},
        };
    }

    Value mapData(const MapSpec& spec, std::string_view bank = {})
    {
        LikeRegions::Known* known = nullptr;
        if (const auto regions = spec.place.kernel && m_like ? regionsIn(m_snapshot, spec) : std::vector<OwnedRegion>();
            regions.size() == 1 && regions[0].owner != nullptr)
            known = m_like->find(*regions[0].region, *regions[0].owner, 'm');
        if (known != nullptr && known->empty())
            *known = pictureData(spec);
        std::vector<ValuePool::Field> fields = known != nullptr ? *known : pictureData(spec);
        fields.insert(fields.end(), {{"name", m_pool.text(mapName(spec))},
                                     {"bank", m_pool.textUnless(bank, {})},
                                     {"verdict", verdictData(spec)}});
        return m_pool.object(fields);
    }

    /// Every kernel of the module shows the same one.
    Value userBankData(std::size_t module, std::string_view label)
    {
        const auto [entry, isNew] = m_userBanks.try_emplace(module);
        if (isNew)
            entry->second = mapData(mapOf({module}, Role::User), label);
        return entry->second;
    }

    Value placeData(const Place& place, std::initializer_list<ValuePool::Field> own)
    {
        const Module& module = m_survey.moduleAt(place);
        const Function* kernel = place.kernel ? &module.kernels[*place.kernel] : nullptr;
        const MapSpec firstBank = mapOf(place, ownBankAt(m_snapshot, place));
        std::vector<Value> maps;
        for (const BankChoice& bank : banksAt(m_snapshot, place, firstBank.role))
            maps.push_back(bank.role == Role::User ? userBankData(place.module, bank.label)
                                                   : mapData(mapOf(place, bank.role), bank.label));
        maps.push_back(mapData(mapOf(place, Role::StaticShared)));
        if (kernel == nullptr)
            maps.push_back(mapData(mapOf(place, Role::Unsplit)));

        const std::vector<Gauge> gauges = gaugesAt(m_snapshot, place);
        const auto rank = m_context.ranks.find({place.module, place.kernel});
        return m_pool.object({
            {"own", m_pool.object(own)},
            {"maps", m_pool.list(maps)},
            {"firstBank", m_pool.text(mapName(firstBank))},
            {"gauges", m_pool.list(gauges, [&](const Gauge& gauge) { return gaugeData(m_pool, gauge); })},
            {"fullest", gaugeData(m_pool, gauges.empty() ? Gauge() : std::ranges::max(gauges, {}, &Gauge::concern))},
            {"facts", factsData(m_pool, withPlaceFacts(kernel != nullptr ? factsOf(*kernel) : factsOf(module),
                                                       m_snapshot, place))},
            {"figures", m_pool.texts(kernel != nullptr ? kernelFigures(module, *kernel)
                                                       : moduleFigures(m_snapshot, place.module))},
            {"rank", rank == m_context.ranks.end() ? std::nullopt : std::optional(rank->second)},
        });
    }

    Value kernelData(const Place& place)
    {
        const Function& kernel = m_survey.moduleAt(place).kernels[*place.kernel];
        m_placeLabel = placeLabel(m_snapshot, place);
        const std::string name = m_snapshot.nameOf(kernel);
        return placeData(place, {{"name", m_pool.text(name)},
                                 {"brief", m_pool.text(functionLabel(name, false))},
                                 {"whole", m_wholeNames.of(kernel)},
                                 {"template", templateNameOf(kernel)},
                                 {"symbol", m_pool.text(kernel.symbol)}});
    }

    /// For its errors, so that the first screen has them.
    std::vector<std::string> curesOf(std::size_t module) const
    {
        std::vector<std::string> cures;
        for (const Finding& finding : m_survey.findings)
            if (finding.severity == Severity::Error && finding.place.module == module && !finding.cure.empty())
                cures.push_back(cureText(finding));
        return cures;
    }

    ValuePool& m_pool;
    const PlaceContext& m_context;
    const Survey& m_survey;
    const Snapshot& m_snapshot;
    std::optional<LikeRegions> m_like;
    std::map<std::size_t, Value> m_userBanks;
    WholeNames m_wholeNames{m_pool};
    /// By `templateStem`.
    std::unordered_map<std::string_view, Value> m_templateNames;
    /// Of the kernel at hand.
    std::string m_placeLabel;
};

} // namespace

Value WholeNames::of(const Function& function)
{
    const auto [entry, isNew] = m_bySymbol.try_emplace(function.symbol);
    if (isNew)
        entry->second = m_pool.text(demangled(function.symbol));
    return entry->second;
}

std::vector<Value> modulesData(ValuePool& pool, const PlaceContext& context,
                               const std::vector<const ListedModule*>& modules)
{
    PlaceData data(pool, context);
    std::vector<Value> values(modules.size());
    std::ranges::transform(modules, values.begin(), [&](const ListedModule* each) { return data.moduleData(*each); });
    return values;
}

Value gaugeData(ValuePool& pool, const Gauge& gauge)
{
    const GaugeLook look = lookOf(gauge);
    return pool.object({{"classes", pool.text(look.classes)},
                        {"style", pool.text(look.style)},
                        {"fit", pool.text(fitClass(gauge.fit()))},
                        {"label", pool.text(roleLabel(gauge.role))},
                        {"text", pool.text(gauge.text())},
                        {"map", pool.text(mapName(mapOf(gauge.place, gauge.role)))}});
}

Value headlineData(ValuePool& pool, const Headline& headline, const std::vector<std::string>& scope)
{
    const Verdict& verdict = headline.verdict;
    return pool.object({
        {"fit", pool.text(fitClass(verdict.fit))},
        {"headline", pool.text(verdict.headline)},
        {"scope", pool.texts(scope)},
        {"responsible", pool.text(verdict.responsible)},
        {"limitSource", pool.text(verdict.limitSource)},
        {"used", pool.text(usedText(headline.gauge))},
        {"marks", pool.texts(headline.marks)},
        {"confirmed", ValuePool::flag(verdict.confirmed)},
        {"gauge", gaugeData(pool, headline.gauge)},
    });
}

Value legendData(ValuePool& pool, const Tree& tree)
{
    return pool.list(tree.categories, [&](Category each) {
        return pool.object({{"kind", pool.text(categoryLabel(each))}, {"label", pool.text(tree.labelOf(each))}});
    });
}

} // namespace cuatlas
