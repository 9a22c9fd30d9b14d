#pragma once

#include <QObject>

#include <atomic>
#include <functional>
#include <thread>

namespace cuatlas {

/// Tells of work that threw. Its result is lost, and the program goes on.
class JobFailures : public QObject {
    Q_OBJECT
public:
    static JobFailures& instance();

signals:
    void failed(const QString& cause);
};

/// Runs work off the owner's thread, one piece at a time. A new piece stops the one before, whose result is dropped.
class LatestJob {
public:
    /// `work(stop)` runs on a worker, and then `done(result)` on the owner's thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        run([this, work = std::move(work), done = std::move(done)](const std::stop_token& stop) {
            post(stop, [done, result = work(stop)] { done(result); });
        });
    }

    /// Like `start` for heavy work. Light work is done at once, which spares the window a frame in between.
    template <typename Work, typename Done>
    void startIf(bool heavy, Work work, Done done)
    {
        cancel();
        if (heavy)
            start(std::move(work), std::move(done));
        else
            done(work(std::stop_token()));
    }

    /// Returns at once.
    void cancel() { m_thread.request_stop(); }

    /// From the worker: has the owner's thread make `call`, unless the work has been stopped by then.
    void post(const std::stop_token& stop, std::function<void()> call);

private:
    void run(std::function<void(const std::stop_token&)> work);

    /// Makes the calls that are posted to it.
    class Receiver : public QObject {
    public:
        void post(std::function<void()> call);

    private:
        void customEvent(QEvent* event) override;

        /// Qt's queue orders the two threads too, but ThreadSanitizer cannot see into it.
        std::atomic<unsigned> m_posted = 0;
    };

    Receiver m_receiver;
    std::jthread m_thread;
};

} // namespace cuatlas
