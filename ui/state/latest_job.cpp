#include "ui/state/latest_job.h"

#include "core/base/input_error.h"

namespace cuatlas {

JobFailures& JobFailures::instance()
{
    static JobFailures failures;
    return failures;
}

void LatestJob::post(const std::stop_token& stop, std::function<void()> call)
{
    QMetaObject::invokeMethod(
        &m_receiver,
        [stop, call = std::move(call)] {
            if (!stop.stop_requested())
                call();
        },
        Qt::QueuedConnection);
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
