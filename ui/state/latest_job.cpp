#include "ui/state/latest_job.h"

#include "core/base/input_error.h"

#include <QCoreApplication>

namespace cuatlas {

namespace {

struct PostedCall : QEvent {
    explicit PostedCall(std::function<void()> toCall) : QEvent(User), call(std::move(toCall)) {}

    std::function<void()> call;
};

} // namespace

JobFailures& JobFailures::instance()
{
    static JobFailures failures;
    return failures;
}

void LatestJob::post(const std::stop_token& stop, std::function<void()> call)
{
    m_receiver.post([stop, call = std::move(call)] {
        if (!stop.stop_requested())
            call();
    });
}

void LatestJob::Receiver::post(std::function<void()> call)
{
    auto* event = new PostedCall(std::move(call));
    ++m_posted;
    QCoreApplication::postEvent(this, event);
}

void LatestJob::Receiver::customEvent(QEvent* event)
{
    m_posted.load();
    static_cast<PostedCall*>(event)->call();
}

void LatestJob::run(std::function<void(const std::stop_token&)> work)
{
    cancel();
    // The new worker waits for the old one, so that the owner's thread never does.
    std::jthread next(
        [this, before = std::move(m_thread), work = std::move(work)](const std::stop_token& stop) mutable {
            if (before.joinable())
                before.join();
            try {
                if (!stop.stop_requested())
                    work(stop);
            } catch (const std::exception& error) {
                post(stop, [cause = QString(causeOf(error))] { emit JobFailures::instance().failed(cause); });
            }
        });
    m_thread = std::move(next);
}

} // namespace cuatlas
