#include "ui/state/document.h"

#include "core/analysis/probe_effects.h"
#include "core/base/input_error.h"
#include "core/session/staleness.h"
#include "core/treemap/map_choice.h"
#include "ui/state/baseline.h"
#include "ui/state/budgets.h"

#include <algorithm>
#include <utility>

namespace cuatlas {
namespace {

/// The module that it opens on, or nothing for the overview. A map that grows starts again where that changes.
std::optional<std::string> firstScreenOf(const Survey& survey)
{
    const Gauge& concern = *survey.firstConcern;
    return opensOnOverview(*survey.snapshot, concern) ? std::nullopt
                                                      : std::optional(survey.moduleAt(concern.place).name);
}

} // namespace

Document::Document(Pipeline pipeline)
    : m_pipeline(std::move(pipeline)), m_baseline(std::make_unique<Baseline>(*this)),
      m_budgets(std::make_unique<Budgets>(*this, *m_baseline))
{
    connect(&m_watcher, &Watcher::changed, this, &Document::reload);
    connect(&JobFailures::instance(), &JobFailures::failed, this, [this](const QString& cause) {
        addProblem({"cuatlas", "a background job failed: " + cause.toStdString()});
    });
}

Document::~Document() = default;

void Document::open(Request request, std::string note)
{
    m_reloadOwed |= m_busy && !m_opening;
    m_opening = {request, std::move(note)};
    emit opening();
    analyze(std::move(request));
}

void Document::reload()
{
    m_reloadOwed = m_opening.has_value();
    if (m_opening || !isOpen())
        return;
    if (std::ranges::any_of(m_scriptless, m_pipeline.runsBuildScripts)) {
        m_stale = true;
        emit statusChanged();
        emit buildScriptsAppeared();
        return;
    }
    Request request = m_request;
    request.firstArch = m_firstArch;
    request.firstModules = {m_moduleOnScreen};
    for (const Unread& unread : m_latest->unread)
        if (unread.cause == Unread::Cause::BuildFailed)
            request.firstModules.push_back(unread.input);
    analyze(std::move(request));
}

void Document::changeSettings(BuildSettings settings, bool link)
{
    m_request.settings = std::move(settings);
    const bool relinks = std::exchange(m_request.link, link) != link;
    const std::vector<Arch>& chosen = m_request.settings.architectures;
    if (!chosen.empty() && std::ranges::find(chosen, m_firstArch) == chosen.end())
        m_firstArch.reset();
    // A link is another answer, so the map starts again at what matters most.
    relinks ? open(m_request, m_note) : reload();
}

void Document::setModuleOnScreen(const Module& module)
{
    m_firstArch = module.arch;
    m_moduleOnScreen = module.name;
}

void Document::setProbe(ProbePtr probe, std::optional<int> device)
{
    m_probe = std::move(probe);
    m_probeDevice = device;
    m_keepCubins = true;
    m_opening ? analyze(m_opening->request) : reload();
    emit probeChanged();
}

void Document::keepCubins()
{
    if (!std::exchange(m_keepCubins, true))
        m_opening ? analyze(m_opening->request) : reload();
}

void Document::setWhatIf(const std::vector<Edit>& edits)
{
    constexpr std::size_t mostPlacesAtOnce = 2000;
    if (!m_survey)
        return;
    m_whatIfJob.startIf(
        m_survey->ranking.size() > mostPlacesAtOnce,
        [real = m_survey, edits](const std::stop_token&) {
            return edits.empty() ? nullptr : surveyOf(std::make_shared<Snapshot>(withEdits(*real->snapshot, edits)));
        },
        [this, edits](const SurveyPtr& imagined) {
            m_whatIf = edits;
            m_imagined = imagined;
            emit surveyChanged(false);
            emit resultChanged();
        });
}

void Document::cancel()
{
    if (!m_busy)
        return;
    m_job.cancel();
    m_stale |= (!m_opening && !m_hasSizes) || m_reloadOwed;
    m_opening.reset();
    m_reloadOwed = false;
    finish();
}

void Document::addProblem(Unread problem)
{
    std::erase_if(m_otherProblems, [&](const Unread& earlier) { return earlier.input == problem.input; });
    m_otherProblems.push_back(std::move(problem));
    emit resultChanged();
}

void Document::withdrawProblem(const std::string& input)
{
    if (std::erase_if(m_otherProblems, [&](const Unread& problem) { return problem.input == input; }) > 0)
        emit resultChanged();
}

std::string Document::title() const
{
    return titleOf(m_request);
}

std::vector<Unread> Document::problems() const
{
    std::vector<Unread> all(m_otherProblems.rbegin(), m_otherProblems.rend());
    all.insert(all.end(), m_latest->unread.begin(), m_latest->unread.end());
    all.insert(all.end(), m_baseline->problems().begin(), m_baseline->problems().end());
    std::erase_if(all, [](const Unread& unread) { return unread.detail == Unread::Detail::StillCompiling; });
    std::stable_partition(all.begin(), all.end(), std::mem_fn(&Unread::isLoss));
    return all;
}

std::vector<std::string> Document::notes() const
{
    std::vector<std::string> all = m_latest->notes;
    if (!m_note.empty())
        all.insert(all.begin(), m_note);
    return all;
}

void Document::analyze(Request request)
{
    m_busy = true;
    m_progress = {.step = "Reading " + titleOf(request)};
    m_started = Watcher::Clock::now();
    request.keepCubins |= m_keepCubins;
    // A first map starts from the build's objects. They would only take details away from a later one.
    if (m_opening || !m_survey)
        request.compilesThoughBuilt = [](const std::string&) { return true; };
    request.details = request.details == Details::OfFindings ? Details::All : request.details;
    m_hasSizes = false;
    const auto work = [this, request = std::move(request), probe = m_probe,
                       device = m_probeDevice](const std::stop_token& stop) {
        Observer observer;
        observer.progress = [&](const Progress& progress) {
            m_job.post(stop, [this, progress] {
                m_progress = progress;
                emit statusChanged();
            });
        };
        observer.partReady = [&](SnapshotPtr snapshot) {
            m_job.post(stop, [this, survey = surveyOf(withProbe(std::move(snapshot), probe, device), false)] {
                receivePart(survey);
            });
        };
        observer.firstArchReady = [&](SnapshotPtr snapshot) {
            m_job.post(stop, [this, survey = surveyOf(withProbe(std::move(snapshot), probe, device), false)] {
                receive(survey);
            });
        };
        observer.sizesReady = [&](SnapshotPtr snapshot) {
            m_job.post(stop, [this, survey = surveyOf(withProbe(std::move(snapshot), probe, device))] {
                receive(survey);
                m_hasSizes = true;
            });
        };
        try {
            SnapshotPtr snapshot = withProbe(m_pipeline.analyze(request, observer, stop), probe, device);
            return snapshot ? surveyOf(std::move(snapshot)) : nullptr;
        } catch (const std::exception& error) {
            return surveyOf(std::make_shared<Snapshot>(
                Snapshot{.unread = {{titleOf(request), causeOf(error)}}, .dependencies = request.paths}));
        }
    };
    m_job.start(work, [this](const SurveyPtr& survey) {
        m_hasSizes ? receiveDetails(survey) : receive(survey);
        finish();
        if (m_latest == survey->snapshot && m_latest->choices.wantsBuild)
            emit buildWanted();
    });
    emit statusChanged();
}

void Document::receivePart(const SurveyPtr& survey)
{
    // After an edit, the map that is there is better than a part without the module on screen.
    const std::vector<Module>& modules = survey->snapshot->modules;
    if (m_opening || shownSnapshot() == nullptr || std::ranges::count(modules, m_moduleOnScreen, &Module::name) > 0)
        receive(survey);
}

void Document::receive(const SurveyPtr& survey)
{
    const Snapshot& snapshot = *survey->snapshot;
    const bool hasMap = !snapshot.modules.empty();
    if (!survey->whole && (!hasMap || (!m_opening && keepsShown(shownSnapshot(), snapshot))))
        return;
    if (m_opening && m_survey && !hasMap && std::ranges::none_of(snapshot.unread, &Unread::isOfBuild)) {
        m_otherProblems = snapshot.unread;
        m_opening.reset();
        emit resultChanged();
        return;
    }

    const bool fresh =
        m_opening || !m_survey || (m_showsFirstParts && hasMap && firstScreenOf(*m_survey) != firstScreenOf(*survey));
    if (m_opening)
        adoptOpening();
    if (!m_survey)
        m_showsFirstParts = !survey->whole;
    m_latest = survey->snapshot;
    m_stale = keepsShown(shownSnapshot(), snapshot);
    if (survey->whole)
        m_watcher.watch(watchedAfter(shownSnapshot(), snapshot), m_started);
    if (!m_stale) {
        m_whatIfJob.cancel();
        m_whatIf.clear();
        m_imagined = nullptr;
        m_survey = hasMap ? survey : nullptr;
        if (hasMap && survey->whole)
            m_history.record(survey->snapshot);
        emit surveyChanged(fresh);
    }
    m_showsFirstParts &= !survey->whole;
    emit resultChanged();
}

void Document::receiveDetails(const SurveyPtr& survey)
{
    if (m_stale || !m_survey || m_latest != m_survey->snapshot)
        return;
    m_latest = survey->snapshot;
    m_survey = survey;
    m_history.replaceLast(survey->snapshot);
    if (!m_whatIf.empty())
        return setWhatIf(m_whatIf);
    emit surveyChanged(false);
    emit resultChanged();
}

void Document::adoptOpening()
{
    m_request = std::move(m_opening->request);
    // From now on its commands are those that the build has left on record.
    m_request.built = nullptr;
    m_note = std::move(m_opening->note);
    m_opening.reset();
    m_scriptless = m_request.paths;
    std::erase_if(m_scriptless, m_pipeline.runsBuildScripts);
    m_survey = nullptr;
    m_firstArch.reset();
    m_otherProblems.clear();
    m_history = {};
    m_reloadOwed = false;
    m_watcher.watch({});
}

const Snapshot* Document::shownSnapshot() const
{
    return m_survey && !m_showsFirstParts ? m_survey->snapshot.get() : nullptr;
}

void Document::finish()
{
    m_busy = false;
    if (m_reloadOwed)
        reload();
    emit statusChanged();
}

} // namespace cuatlas
