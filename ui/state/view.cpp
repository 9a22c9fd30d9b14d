#include "ui/state/view.h"

#include "core/model/known_errors.h"
#include "core/model/labels.h"
#include "core/treemap/colouring.h"
#include "core/treemap/map_choice.h"
#include "ui/state/baseline.h"

#include <algorithm>
#include <utility>

namespace cuatlas {
namespace {

/// Up to here, naming the allocations takes less than a frame or two.
constexpr std::size_t mostBuiltAtOnce = 2000;

/// Launches are left out, since each new map gets them a moment after its sizes.
bool failsToBuild(const Survey& survey)
{
    const Gauge& concern = *survey.firstConcern;
    return concern.role != Role::SharedAtLaunch &&
           (concern.fit() == Fit::Over || std::ranges::any_of(survey.snapshot->failures, isFatal));
}

} // namespace

View::View(Document& document) : m_document(document)
{
    connect(&document, &Document::surveyChanged, this, &View::follow);
    connect(&document.baseline(), &Baseline::diffChanged, this, [this] {
        if (m_colouring == Colouring::Change)
            show(m_spec);
    });
}

std::optional<Arch> View::arch() const
{
    return m_survey ? m_survey->moduleAt(m_spec.place).arch : std::nullopt;
}

bool View::isDimmed(const Allocation& allocation) const
{
    const auto& readers = allocation.provenance().readBy;
    return !m_reader.empty() && readers && std::ranges::count(*readers, m_reader) == 0;
}

void View::setReader(std::string kernel)
{
    m_reader = std::move(kernel);
    emit readerChanged();
}

void View::setPlace(const Place& place)
{
    if (!place.kernel && place != m_spec.place)
        setReader({});
    // Details would go on showing the variable instead.
    if (place.kernel && place != m_spec.place)
        select(std::nullopt);
    if (!m_survey || place == m_spec.place)
        return;
    const bool keepsArch = m_survey->moduleAt(place).arch == arch();
    show(firstMapAt(*m_survey->snapshot, place, m_spec.space));
    if (keepsArch)
        emit placeChosen();
}

void View::setArch(std::optional<Arch> arch)
{
    if (!m_survey || arch == this->arch() || !m_survey->concerns.contains(arch))
        return;
    const Snapshot& snapshot = *m_survey->snapshot;
    const std::optional<Place> same = samePlace(snapshot, m_spec.place, snapshot, arch);
    if (same && same->kernel.has_value() == m_spec.place.kernel.has_value())
        show({.place = *same, .space = m_spec.space, .role = m_spec.role, .code = m_spec.code});
    else
        setPlace(same.value_or(m_survey->concerns.at(arch).place));
}

void View::setSpace(Space space)
{
    if (m_survey && (space != m_spec.space || m_spec.code))
        show(firstMapAt(*m_survey->snapshot, m_spec.place, space));
}

void View::showCode()
{
    if (!m_spec.code)
        show(*mapNamed("code", m_spec.place));
}

void View::setRole(std::optional<Role> role)
{
    show({.place = m_spec.place, .space = m_spec.space, .role = role});
}

void View::setGrouping(Grouping grouping)
{
    m_spec.grouping = grouping;
    show(m_spec);
}

void View::setColouring(Colouring colouring)
{
    m_colouring = colouring;
    show(m_spec);
}

void View::setOnOverview(bool isOn)
{
    if (std::exchange(m_isOnOverview, isOn) != isOn)
        emit overviewChanged();
}

void View::setShowFree(bool show)
{
    m_showFree[m_spec.role] = show;
    this->show(m_spec);
}

void View::setSearch(std::string search)
{
    m_search = std::move(search);
    emit scopeChanged();
}

void View::reveal(const Place& place, Role role, std::string symbol)
{
    m_symbolToSelect = std::move(symbol);
    if (!place.kernel)
        m_reader.clear();
    show(mapOf(place, role));
    emit revealed();
}

void View::revealThreadCosts(const Place& kernel)
{
    setPlace(kernel);
    emit threadCostsWanted();
}

void View::zoomTo(const Zoom& zoom)
{
    if (std::exchange(m_zoom, zoom) != zoom)
        emit zoomChanged();
}

void View::zoomOut()
{
    if (m_map)
        zoomTo({m_zoom.skipped > 0 ? m_zoom.group : m_map->tree[m_zoom.group].parent});
}

void View::select(std::optional<NodeId> id)
{
    if (id && !m_map->tree.isWithin(*id, m_zoom.group))
        zoomTo({});
    if (std::exchange(m_selected, id) != id)
        emit selectionChanged();
}

void View::follow(bool fresh)
{
    const SurveyPtr& next = m_document.survey();
    const std::optional<Arch> shownArch = arch();
    // The user may have switched to an architecture that is still compiling.
    if (!fresh && m_survey && !next->whole && !next->concerns.contains(shownArch))
        return;

    const SurveyPtr before = std::exchange(m_survey, next);
    const bool fails = next && failsToBuild(*m_document.realSurvey());
    // A part of a map can lack what failed.
    const bool failed = std::exchange(m_fails, fails || (m_fails && !fresh && next && !next->whole));
    if (fresh || !before) {
        m_job.cancel();
        m_search.clear();
        m_spec.place = next ? next->firstConcern->place : Place();
        present(nullptr);
        if (!next) {
            emit scopeChanged();
            return;
        }
        show(mapOf(m_spec.place, next->firstConcern->role), true);
        return;
    }

    // Launches come after the first map, so one that fails takes the place of that map's answer.
    if (const Gauge& concern = *next->firstConcern; concern.role == Role::SharedAtLaunch &&
                                                    before->firstConcern->fit() != Fit::Over &&
                                                    m_spec.place == before->firstConcern->place) {
        show(mapOf(concern.place, concern.role), true);
        emit revealed();
        return;
    }

    const std::optional<Place> same = samePlace(*before->snapshot, m_spec.place, *next->snapshot, shownArch);
    MapSpec spec = m_spec;
    if (same && same->kernel.has_value() == spec.place.kernel.has_value()) {
        spec.place = *same;
    } else if (same) {
        spec = firstMapAt(*next->snapshot, *same, spec.space);
    } else {
        const Gauge& concern = next->concerns.contains(shownArch) ? next->concerns.at(shownArch) : *next->firstConcern;
        spec = mapOf(concern.place, concern.role);
    }
    // "Fits" of another map must not stay the headline of an edit that breaks the build.
    if (fails && !failed && gaugeOfMap(*next->snapshot, spec).fit() != Fit::Over) {
        const auto own = next->concerns.find(shownArch);
        const Gauge& concern =
            own != next->concerns.end() && own->second.fit() == Fit::Over ? own->second : *next->firstConcern;
        spec = mapOf(concern.place, concern.role);
    }
    show(spec, true);
}

void View::show(MapSpec spec, bool newScope)
{
    if (!m_survey)
        return;
    newScope = newScope || m_survey->moduleAt(spec.place).arch != arch();
    spec.grouping = m_spec.grouping;
    spec.colouring = m_colouring;
    const auto chosen = m_showFree.find(spec.role);
    spec.showFree = chosen == m_showFree.end() ? std::nullopt : std::optional(chosen->second);
    m_spec = spec;
    const std::vector<Function>& kernels = m_survey->moduleAt(spec.place).kernels;
    if (spec.place.kernel)
        m_reader = kernels[*spec.place.kernel].symbol;
    else if (std::ranges::count(kernels, m_reader, &Function::symbol) == 0)
        m_reader.clear();
    m_document.setModuleOnScreen(m_survey->moduleAt(spec.place));
    if (newScope)
        emit scopeChanged();
    emit specChanged();

    std::size_t allocations = spec.code ? m_survey->ranking.size() : 0;
    for (const OwnedRegion& owned : regionsIn(*m_survey->snapshot, spec))
        allocations += owned.region->allocations.size();
    m_job.startIf(
        allocations > mostBuiltAtOnce,
        [survey = m_survey, spec, diff = m_document.baseline().diff()](const std::stop_token&) {
            Tree tree = treeOf(*survey->snapshot, spec);
            if (spec.colouring == Colouring::Change && !spec.code && diff && diff->after == survey->snapshot)
                tree = withChangeColours(std::move(tree), *diff);
            return std::make_shared<const Map>(Map{survey, spec, std::move(tree), gaugeOfMap(*survey->snapshot, spec)});
        },
        [this](const MapPtr& map) { present(map); });
}

void View::present(const MapPtr& map)
{
    const MapPtr before = std::exchange(m_map, map);
    const Zoom zoom = std::exchange(m_zoom, {});
    const std::optional<NodeId> selected = std::exchange(m_selected, std::nullopt);
    if (map && before && mapName(before->spec) == mapName(map->spec)) {
        const Tree& tree = map->tree;
        // A new map gets its fields a moment after its sizes, so what was looked at in those is sought again then.
        m_selectedKey = selected ? before->tree[*selected].key : m_selectedKey;
        m_zoomKey = zoom.group != Tree::root ? before->tree[zoom.group].key : m_zoomKey;
        if (!m_selectedKey.empty())
            m_selected = tree.find(m_selectedKey);
        const bool sameModule =
            before->survey->moduleAt(before->spec.place).name == map->survey->moduleAt(map->spec.place).name;
        if (const auto group = tree.find(m_zoomKey); group && sameModule && tree[*group].isGroup())
            m_zoom = {*group, zoom.skipped + 1 < tree[*group].children.size() ? zoom.skipped : 0};
    }
    // The code of all architectures at once leaves no room for labels.
    const bool hasOtherArch = map && before && before->survey->moduleAt(before->spec.place).arch != arch();
    if (map && map->spec.code && (!before || !before->spec.code || hasOtherArch))
        if (const auto own = map->tree.find("\n" + archLabel(arch())); own && map->tree[Tree::root].children.size() > 1)
            m_zoom = {*own};
    if (m_selected || !m_document.isBusy())
        m_selectedKey.clear();
    if (m_zoom != Zoom() || !m_document.isBusy())
        m_zoomKey.clear();
    if (const std::string symbol = std::exchange(m_symbolToSelect, {}); map && !symbol.empty()) {
        m_zoom = {};
        for (NodeId id = 0; id < map->tree.nodes.size(); ++id)
            if (map->tree[id].allocation != nullptr && map->tree[id].allocation->symbol == symbol)
                m_selected = id;
    }
    emit mapChanged();
}

} // namespace cuatlas
