#include "ui/widgets/run_window.h"

#include "core/system/process.h"
#include "ui/state/baseline.h"
#include "ui/state/budgets.h"
#include "ui/widgets/main_window.h"

#include <QApplication>

#include <csignal>

namespace cuatlas {

int runWindow(int& argc, char** argv, const Request& request, const WindowOptions& options)
{
    const QApplication application(argc, argv);
    QApplication::setApplicationName("cuatlas");
    QApplication::setDesktopFileName("cuatlas");

    MainWindow window({analyze, runsBuildScripts, installedToolkits});
    window.show();
    window.document().budgets().setFile(options.budgetFile);
    if (!options.baseline.empty())
        window.document().baseline().open(
            {.paths = {options.baseline}, .settings = request.settings, .link = request.link});
    if (!request.paths.empty() || !request.texts.empty())
        window.opener().openTrusted(request);
    if (options.openExample && !window.document().isBusy())
        window.opener().openExample();
    const std::stop_callback onStop(options.stop, [] {
        QMetaObject::invokeMethod(
            qApp,
            [] {
                QApplication::closeAllWindows();
                QApplication::exit(128 + SIGINT);
            },
            Qt::QueuedConnection);
    });
    const int status = QApplication::exec();
    stopAllProcesses();
    options.closed(status);
    return status;
}

} // namespace cuatlas
