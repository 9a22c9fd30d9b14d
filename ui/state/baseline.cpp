#include "ui/state/baseline.h"

#include "core/base/input_error.h"

#include <QFileInfo>
#include <QTime>

#include <utility>

namespace cuatlas {

Baseline::Baseline(Document& document) : m_document(document)
{
    connect(&document, &Document::surveyChanged, this, &Baseline::compare);
}

void Baseline::pin()
{
    if (const SurveyPtr& survey = m_document.realSurvey())
        adopt(survey->snapshot, m_document.title() + " as of " + QTime::currentTime().toString("HH:mm").toStdString());
}

void Baseline::open(Request request)
{
    m_isOpening = true;
    const std::string name = QFileInfo(QString::fromStdString(request.paths.front())).fileName().toStdString();
    m_openJob.start(
        [name, request = std::move(request), analyze = m_document.pipeline().analyze](const std::stop_token& stop) {
            try {
                return analyze(request, {}, stop);
            } catch (const std::exception& error) {
                return SnapshotPtr(std::make_shared<Snapshot>(Snapshot{.unread = {{name, causeOf(error)}}}));
            }
        },
        [this, name](const SnapshotPtr& snapshot) {
            snapshot->modules.empty() ? adopt(m_snapshot, m_name) : adopt(snapshot, name);
            for (const Unread& unread : snapshot->unread)
                if (unread.isLoss())
                    m_problems.push_back(
                        {"The baseline " + unread.input, unread.reason, Unread::Cause::Unreadable, unread.output});
            emit m_document.resultChanged();
        });
    emit changed();
}

void Baseline::clear()
{
    adopt(nullptr, {});
}

void Baseline::adopt(SnapshotPtr snapshot, std::string name)
{
    m_openJob.cancel();
    m_isOpening = false;
    m_snapshot = std::move(snapshot);
    m_name = std::move(name);
    if (!std::exchange(m_problems, {}).empty())
        emit m_document.resultChanged();
    emit changed();
    compare();
}

void Baseline::compare()
{
    const SurveyPtr& survey = m_document.survey();
    const auto take = [this](const DiffPtr& diff) {
        m_diff = diff;
        emit diffChanged();
    };
    // The architectures that are still compiling would seem to have gone.
    if (survey && m_snapshot && !survey->whole)
        return;
    m_diffJob.cancel();
    if (survey && m_snapshot)
        m_diffJob.start(
            [before = m_snapshot, after = survey->snapshot, name = m_name, title = m_document.title()](
                const std::stop_token&) { return std::make_shared<const Diff>(diffOf(before, after, name, title)); },
            take);
    else if (m_diff)
        take(nullptr);
}

} // namespace cuatlas
