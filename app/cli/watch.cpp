#include "app/cli/watch.h"

#include "app/cli/command_line.h"
#include "app/cli/interrupt.h"
#include "app/cli/progress.h"
#include "core/analysis/headroom.h"
#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/present/change.h"
#include "core/report/text_report.h"
#include "core/report/text_table.h"
#include "core/session/staleness.h"
#include "core/session/watcher.h"

#include <QEventLoop>
#include <QScopeGuard>
#include <QTime>

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <iostream>
#include <set>

namespace cuatlas {
namespace {

/// Prints each module's change once, although the early maps show it too.
void printChanges(const Snapshot& before, const Snapshot& after, std::set<std::string>& printed)
{
    std::map<std::string, const Region*> earlier;
    for (const Module& module : before.modules)
        earlier[moduleLabel(module)] = module.userBank();
    for (std::size_t index = 0; index < after.modules.size(); ++index) {
        const Module& module = after.modules[index];
        const std::string label = moduleLabel(module);
        const Region* old = earlier[label];
        const std::string change = old && module.userBank() ? describeChange(*old, *module.userBank()) : "";
        if (!change.empty() && printed.insert(label + change).second)
            std::cerr << printable(fmt::format("{}: {}, now {}{}\n", label, change, constantGauge(after, index).text(),
                                               module.basis == Basis::Predicted ? " (predicted)" : ""));
    }
}

/// Null where it was stopped, or where an edit has made it pointless. `isOwed` is set by any change meanwhile.
SnapshotPtr analyzeUntilEdit(const Request& request, const Observer& observer, const Watcher& watcher, bool endsAtEdit,
                             bool& isOwed)
{
    QEventLoop running;
    std::stop_source source;
    const std::stop_callback onInterrupt(interruptToken(), [&] { source.request_stop(); });
    QObject::connect(&watcher, &Watcher::changed, &running, [&] {
        isOwed = true;
        if (endsAtEdit)
            source.request_stop();
    });
    std::future<SnapshotPtr> snapshot = std::async(std::launch::async, [&] {
        const auto quit =
            qScopeGuard([&] { QMetaObject::invokeMethod(&running, &QEventLoop::quit, Qt::QueuedConnection); });
        return analyze(request, observer, source.get_token());
    });
    running.exec();
    return snapshot.get();
}

} // namespace

int watch(Request request, const std::function<void(const Snapshot&)>& report)
{
    QEventLoop waiting;
    Watcher watcher;
    QObject::connect(&watcher, &Watcher::changed, &waiting, &QEventLoop::quit);
    const std::stop_token stop = interruptToken();
    const std::stop_callback onStop(
        stop, [&] { QMetaObject::invokeMethod(&waiting, &QEventLoop::quit, Qt::QueuedConnection); });

    SnapshotPtr shown;
    while (!stop.stop_requested()) {
        const auto began = Watcher::Clock::now();
        std::set<std::string> printed;
        Observer observer{.notice = printNotice};
        if (shown)
            observer.partReady =
                observer.firstArchReady = [&](const SnapshotPtr& part) { printChanges(*shown, *part, printed); };
        // A log that never stops growing must still get its reports.
        const bool endsAtEdit = shown && shown->coverage.sources > 0;
        bool isOwed = false;
        const SnapshotPtr snapshot = analyzeUntilEdit(request, observer, watcher, endsAtEdit, isOwed);
        if (!snapshot)
            continue;
        const bool stale = keepsShown(shown.get(), *snapshot);
        const std::vector<std::string> watched = watchedAfter(shown.get(), *snapshot);
        if (!stale && !snapshot->modules.empty()) {
            if (shown)
                printChanges(*shown, *snapshot, printed);
            report(*snapshot);
            shown = snapshot;
            const Module& tightest = shown->modules[firstConcern(*shown)->place.module];
            request.firstArch = tightest.arch;
            request.firstModules = {tightest.name};
        }
        writeUnread(std::cerr, *snapshot);
        std::cerr << "\n[" << QTime::currentTime().toString().toStdString() << "] "
                  << (stale ? "The last map is stale. " : "") << "Watching for changes; Ctrl+C ends.\n\n";
        watcher.watch(watched, began);
        if (!isOwed && !stop.stop_requested())
            waiting.exec();
    }
    return Succeeded;
}

} // namespace cuatlas
