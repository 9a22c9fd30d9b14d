#pragma once

#include "core/treemap/layout.h"
#include "core/treemap/map.h"
#include "ui/state/document.h"

namespace cuatlas {

/// One treemap's data. It keeps alive the snapshot that its tree points into.
struct Map {
    SurveyPtr survey;
    MapSpec spec;
    Tree tree;
    /// The limit that this map is about: the shown region's, or else the place's most telling one.
    Gauge gauge;

    const Snapshot& snapshot() const { return *survey->snapshot; }
};

using MapPtr = std::shared_ptr<const Map>;

/// Where the user is looking: one place, map, zoom, selection and search for all widgets. It follows the document,
/// and finds each of them again by name after a reload.
class View : public QObject {
    Q_OBJECT
public:
    explicit View(Document& document);

    /// Null while nothing is mapped. `spec` and `arch` refer to it.
    const SurveyPtr& survey() const { return m_survey; }
    const MapSpec& spec() const { return m_spec; }
    std::optional<Arch> arch() const;
    /// A large one is built in the background, and can then be a moment behind `spec`.
    const MapPtr& map() const { return m_map; }
    /// Whether `map` is still the one from before the user's last choice.
    bool isMapBehind() const { return m_map && m_map->survey == m_survey && m_map->spec != m_spec; }
    const Zoom& zoom() const { return m_zoom; }
    std::optional<NodeId> selected() const { return m_selected; }
    const std::string& search() const { return m_search; }

    /// The symbol of the kernel whose reads are lit on the map; empty for none.
    const std::string& reader() const { return m_reader; }
    /// Whether that kernel is known not to read it.
    bool isDimmed(const Allocation& allocation) const;
    bool isOnOverview() const { return m_isOnOverview; }
    Document& document() { return m_document; }

    void setReader(std::string kernel);
    /// Keeps the memory space.
    void setPlace(const Place& place);
    void setArch(std::optional<Arch> arch);
    void setSpace(Space space);
    /// The code of all modules, until a place or a space is chosen.
    void showCode();
    void setRole(std::optional<Role> role);
    void setGrouping(Grouping grouping);
    void setColouring(Colouring colouring);
    /// The header is then about the whole input.
    void setOnOverview(bool isOn);
    void setShowFree(bool show);
    void setSearch(std::string search);
    /// Brings the map of `role` at `place` to the front, with the allocation of `symbol` selected.
    void reveal(const Place& place, Role role, std::string symbol = {});

    /// Selects the kernel, and asks for the page with its registers and stack, which have no map.
    void revealThreadCosts(const Place& kernel);

    void zoomTo(const Zoom& zoom);
    void zoomOut();
    /// Zooms out where the node lies outside the picture.
    void select(std::optional<NodeId> id);

signals:
    /// The survey, the architecture or the search: what decides which places are listed.
    void scopeChanged();
    void specChanged();
    /// A new map comes with its own zoom and selection, and no further signal for them.
    void mapChanged();
    void zoomChanged();
    void selectionChanged();
    void readerChanged();
    void revealed();
    /// The user has picked another module or kernel of this architecture.
    void placeChosen();
    void overviewChanged();
    void threadCostsWanted();
    void runWanted();

private:
    void follow(bool fresh);
    void show(MapSpec spec, bool newScope = false);
    void present(const MapPtr& map);

    Document& m_document;
    SurveyPtr m_survey;
    MapSpec m_spec;
    /// The user's choice for each role, since one that suits the bank drowns a kernel's parameters.
    std::map<std::optional<Role>, bool> m_showFree;
    std::string m_search;
    std::string m_symbolToSelect;
    /// What the user was looking at, while a map that is still to come may have it.
    std::string m_selectedKey;
    std::string m_zoomKey;
    std::string m_reader;
    bool m_fails = false;
    bool m_isOnOverview = false;
    Colouring m_colouring = Colouring::Automatic;

    MapPtr m_map;
    Zoom m_zoom;
    std::optional<NodeId> m_selected;
    LatestJob m_job;
};

} // namespace cuatlas
