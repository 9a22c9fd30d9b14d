#include "app/cli/commands.h"
#include "app/cli/interrupt.h"
#include "core/system/process.h"
#include "ui/render/painted_pictures.h"
#include "ui/state/baseline.h"
#include "ui/state/budgets.h"
#include "ui/widgets/main_window.h"

#include <QApplication>

#include <csignal>

using namespace cuatlas;

namespace {

std::unique_ptr<QCoreApplication> makePainter(int& argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    return std::make_unique<QGuiApplication>(argc, argv);
}

int runWindow(int& argc, char** argv, const WindowStart& start)
{
    const Request& request = start.request;
    const std::stop_token stop = interruptToken();
    const QApplication application(argc, argv);
    QApplication::setApplicationName("cuatlas");
    QApplication::setDesktopFileName("cuatlas");

    MainWindow window({analyze, runsBuildScripts, installedToolkits});
    window.show();
    window.document().budgets().setFile(start.budgetFile);
    if (!start.baseline.empty())
        window.document().baseline().open(
            {.paths = {start.baseline}, .settings = request.settings, .link = request.link});
    if (!request.paths.empty() || !request.texts.empty())
        window.opener().openTrusted(request);
    if (start.openExample && !window.document().isBusy())
        window.opener().openExample();
    const std::stop_callback onStop(stop, [] {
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
    // All is saved, and a job that asks no stop token is not waited for.
    exitAfterGrace(status);
    return status;
}

} // namespace

int main(int argc, char** argv)
{
    const Graphics graphics{paintedPictures, makePainter, runWindow};
    return runCommandLine(argc, argv, &graphics);
}
