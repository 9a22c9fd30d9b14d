#include "core/html/report_data.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/html/html_overview.h"
#include "core/html/html_parts.h"
#include "core/html/place_data.h"
#include "core/html/template_totals.h"
#include "core/html/tree_data.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"
#include "core/present/facts.h"
#include "core/present/overview.h"
#include "core/present/search.h"
#include "core/treemap/map_choice.h"

#include <atomic>
#include <utility>

namespace cuatlas {
namespace {

using Value = ValuePool::Value;

/// The modules of one name. Each has a pool of its own, so that they can be made on all cores.
struct ModuleGroup {
    std::vector<const ListedModule*> modules;
    std::unique_ptr<ValuePool> pool;
    std::vector<Value> values;
};

class ReportData {
public:
    ReportData(const Survey& survey, const PageOptions& options)
        : m_survey(survey), m_snapshot(*survey.snapshot), m_overview(overviewOf(m_snapshot)), m_options(options),
          m_pool(options.stop)
    {
    }

    std::string json()
    {
        std::vector<std::vector<ListedModule>> listed;
        listed.reserve(m_survey.concerns.size());
        for (const auto& [arch, concern] : m_survey.concerns)
            listed.push_back(listModules(m_survey, arch, {}));
        std::vector<std::vector<ValuePool::Field>> fields;
        const std::vector<Value> modules = modulesDataBeside(listed, [&] {
            for (const auto& [arch, concern] : m_survey.concerns)
                fields.push_back(archData(concern));
        });
        std::vector<Value> architectures;
        for (std::size_t arch = 0; arch < fields.size(); ++arch) {
            fields[arch].emplace_back(
                "modules", m_pool.list(listed[arch], [&](const ListedModule& it) { return modules[it.module]; }));
            architectures.push_back(m_pool.object(fields[arch]));
        }
        const Gauge& concern = *m_survey.firstConcern;
        return m_pool.finish(m_pool.object({
            {"architectures", m_pool.list(architectures)},
            {"firstArch", m_pool.text(archLabel(m_survey.moduleAt(concern.place).arch))},
            {"overviewFirst", ValuePool::flag(opensOnOverview(m_snapshot, concern))},
            {"onlyMessages", ValuePool::flag(isOnlyMessages(m_snapshot))},
            {"moduleHeadings", m_pool.texts(moduleHeadings())},
            {"kernelHeadings", m_pool.texts(kernelHeadings())},
            {"templateHeadings", m_pool.texts(templateHeadings())},
        }));
    }

private:
    /// By their indexes in the snapshot. One core does `otherWork` first, which alone uses our own pool meanwhile.
    std::vector<Value> modulesDataBeside(const std::vector<std::vector<ListedModule>>& listed,
                                         const std::function<void()>& otherWork)
    {
        PlaceContext context{m_survey, m_options.marks};
        for (const auto* ranking : {&m_overview.modules, &m_overview.kernels})
            for (const Gauge& gauge : *ranking)
                context.ranks.emplace(std::pair(gauge.place.module, gauge.place.kernel), Value(context.ranks.size()));
        std::vector<ModuleGroup> groups;
        std::unordered_map<std::string_view, std::size_t> groupOfName;
        for (const std::vector<ListedModule>& ofArch : listed) {
            for (const ListedModule& each : ofArch) {
                const auto [entry, isNew] =
                    groupOfName.try_emplace(m_snapshot.modules[each.module].name, groups.size());
                (isNew ? groups.emplace_back() : groups[entry->second]).modules.push_back(&each);
            }
        }
        std::ranges::stable_sort(groups, std::greater(),
                                 [](const ModuleGroup& group) { return group.modules.front()->kernels.size(); });
        std::vector<Value> values(m_snapshot.modules.size());
        std::mutex ownPool;
        std::vector<std::atomic<bool>> isDone(groups.size() + 1);
        std::size_t taken = 0;
        // In their order, so that the page is the same on any number of cores.
        const auto takeFinished = [&] {
            for (; isDone[0] && taken < groups.size() && isDone[taken + 1]; ++taken) {
                ModuleGroup& group = groups[taken];
                const std::vector<Value> own = m_pool.take(*std::exchange(group.pool, nullptr), group.values);
                for (std::size_t index = 0; index < own.size(); ++index)
                    values[group.modules[index]->module] = own[index];
            }
        };
        std::atomic<std::size_t> placesDone = 0;
        forEachInParallel(groups.size() + 1, [&](std::size_t turn) {
            if (turn == 0) {
                otherWork();
            } else {
                ModuleGroup& group = groups[turn - 1];
                group.pool = std::make_unique<ValuePool>(m_options.stop);
                group.values = modulesData(*group.pool, context, group.modules);
                for (const ListedModule* module : group.modules)
                    placesDone += 1 + module->kernels.size();
            }
            isDone[turn] = true;
            if (m_options.progress)
                m_options.progress(std::min(double(placesDone) / double(m_survey.ranking.size()), 1.0));
            if (const std::unique_lock lock(ownPool, std::try_to_lock); lock)
                takeFinished();
        });
        takeFinished();
        return values;
    }

    Value wholeMapData(std::optional<Arch> arch, WholeMap map, const std::vector<Gauge>& kernels, Value verdict)
    {
        constexpr std::string_view names[]{"all-constant", "all-shared", "all-global", "code"};
        const Tree tree = wholeTreeOf(m_snapshot, arch, map);
        const bool isCode = map == WholeMap::Code;
        const auto unknown = std::ranges::count_if(
            kernels, [&](const Gauge& it) { return !m_survey.moduleAt(it.place).kernels[*it.place.kernel].codeBytes; });
        const std::string about = map == WholeMap::Shared ? reservedSharedText(m_snapshot, kernels)
                                  : isCode && unknown > 0
                                      ? "It leaves out " + counted(Bytes(unknown), "kernel") + " of unknown size."
                                      : "";
        const std::string empty = isCode ? whyEmpty(m_snapshot, {.code = true}) : "There is nothing to draw.";
        return m_pool.object({
            {"name", m_pool.text(names[int(map)])},
            {"spansModules", ValuePool::flag(true)},
            {"about", m_pool.textUnless(about, {})},
            {"empty", m_pool.textUnless(tree[Tree::root].size > 0 ? "" : empty, {})},
            {"legend", legendData(m_pool, tree)},
            {"objects", factsData(m_pool, {})},
            {"root",
             treeData(m_pool, tree, {m_snapshot, map, [this](const Function& it) { return m_wholeNames.of(it); }})},
            {"verdict", verdict},
        });
    }

    Value tightData(const Gauge& gauge)
    {
        const Module& module = m_survey.moduleAt(gauge.place);
        return m_pool.object({
            {"label", m_pool.text(briefPlaceLabel(m_snapshot, gauge.place))},
            {"usage", m_pool.text(usageText(gauge))},
            {"gauge", gaugeData(m_pool, gauge)},
            {"module", m_pool.text(module.name)},
            {"symbol", m_pool.textUnless(gauge.place.kernel ? module.kernels[*gauge.place.kernel].symbol : "", {})},
        });
    }

    Value templateData(const TemplateTotal& total)
    {
        return m_pool.object({{"name", m_pool.text(total.name)}, {"figures", m_pool.texts(total.figures)}});
    }

    /// All but its modules.
    std::vector<ValuePool::Field> archData(const Gauge& concern)
    {
        const Module& module = m_survey.moduleAt(concern.place);
        const auto& kernel = concern.place.kernel;
        const std::vector<Gauge> kernels = onlyFor(m_snapshot, m_overview.kernels, module.arch);
        const Headline headline = wholeHeadlineOf(m_snapshot, concern, *m_survey.firstConcern, m_options.marks);
        const Value verdict = headlineData(m_pool, headline, {headline.verdict.scope});
        return {
            {"name", m_pool.text(archLabel(module.arch))},
            {"concern", gaugeData(m_pool, concern)},
            {"verdict", verdict},
            {"maps",
             m_pool.list(wholeMaps, [&](WholeMap map) { return wholeMapData(module.arch, map, kernels, verdict); })},
            {"tightest",
             m_pool.list(tightestOnPage(m_survey, module.arch), [&](const Gauge& each) { return tightData(each); })},
            {"templates", m_pool.list(templateTotalsOf(m_snapshot, kernels),
                                      [&](const TemplateTotal& each) { return templateData(each); })},
            {"aboutShared", m_pool.text(reservedSharedText(m_snapshot, kernels))},
            {"firstModule", m_pool.text(module.name)},
            {"firstKernel", m_pool.textUnless(kernel ? module.kernels[*kernel].symbol : "", {})},
        };
    }

    const Survey& m_survey;
    const Snapshot& m_snapshot;
    Overview m_overview;
    const PageOptions& m_options;
    ValuePool m_pool;
    WholeNames m_wholeNames{m_pool};
};

} // namespace

std::string reportData(const Survey& survey, const PageOptions& options)
{
    return ReportData(survey, options).json();
}

} // namespace cuatlas
