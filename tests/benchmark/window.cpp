// What the real window's thread spends on a frame, a click and a keystroke, with small maps and with large ones.

#include "benchmark/large_maps.h"
#include "ui/widgets/main_window.h"
#include "ui/widgets/map/treemap_widget.h"

#include <QApplication>
#include <QLineEdit>
#include <QScrollBar>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>

#include <array>
#include <ctime>

using namespace cuatlas;
using namespace cuatlas::benchmark;

namespace {

double millisecondsOn(clockid_t clock)
{
    timespec now{};
    clock_gettime(clock, &now);
    return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

class Bench {
public:
    Bench(Snapshot snapshot, bool code)
        : m_window({[shared = std::make_shared<const Snapshot>(std::move(snapshot))](auto&&...) { return shared; },
                    [](const std::string&) { return false; }, [] { return std::vector<InstalledToolkit>(); }}),
          m_view(m_window.view())
    {
        m_window.resize(1280, 800);
        m_window.show();
        m_window.document().open({.paths = {"/large.so"}});
        settle();
        m_view.reveal({}, Role::Zeroed);
        if (code)
            m_view.showCode();
        settle();
    }

    /// Milliseconds for a frame, a click, a scroll and a keystroke, and of all threads for the keystroke.
    std::array<double, 5> run()
    {
        auto* table = find<QTableView>("Allocations");
        auto* search = find<QLineEdit>("Search");
        const auto type = [&](int round) {
            QTest::keyClick(search, round % 2 == 0 ? Qt::Key_7 : Qt::Key_Backspace);
            settle();
        };
        // A new size lays the tiles out again, and paints the whole window.
        return {median([&](int round) { m_window.resize(1280 + round % 2 * 8 + 8, 800); }),
                median([&](int round) { table->selectRow(round * 37); }),
                median([&](int round) { table->verticalScrollBar()->setValue(round * 29); }), median(type),
                median(type, CLOCK_PROCESS_CPUTIME_ID)};
    }

private:
    template <typename Widget>
    Widget* find(const QString& name)
    {
        for (Widget* widget : m_window.findChildren<Widget*>())
            if (widget->accessibleName() == name)
                return widget;
        throw std::logic_error("the window has no " + name.toStdString());
    }

    /// Until the map has come, and the other threads have been idle for a moment.
    void settle()
    {
        const auto ofOthers = [] {
            return millisecondsOn(CLOCK_PROCESS_CPUTIME_ID) - millisecondsOn(CLOCK_THREAD_CPUTIME_ID);
        };
        for (double before = -1; ofOthers() - before > 0.2 || !m_view.map() || m_view.map()->spec != m_view.spec();) {
            before = ofOthers();
            QTest::qSleep(60);
            QApplication::processEvents();
        }
    }

    static double median(const std::function<void(int)>& act, clockid_t clock = CLOCK_THREAD_CPUTIME_ID)
    {
        std::array<double, 20> costs{};
        for (std::size_t round = 0; round < costs.size(); ++round) {
            const double start = millisecondsOn(clock);
            act(int(round));
            QApplication::processEvents();
            QApplication::processEvents();
            costs[round] = millisecondsOn(clock) - start;
        }
        std::ranges::sort(costs);
        return costs[costs.size() / 2];
    }

    MainWindow m_window;
    View& m_view;
};

double report(std::string_view name, Snapshot snapshot, bool code = false)
{
    const auto [frame, click, scroll, key, search] = Bench(std::move(snapshot), code).run();
    fmt::print("{:<32}{:7.1f}{:7.1f}{:7.1f}{:7.1f}{:9.1f}\n", name, frame, click, scroll, key, search);
    return frame;
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const QApplication application(argc, argv);
    fmt::print("CPU milliseconds of the window's thread, the median of 20. The last column counts every thread.\n");
    fmt::print("{:<32}{:>7}{:>7}{:>7}{:>7}{:>9}\n", "", "frame", "click", "scroll", "key", "key, all");
    for (const bool skewed : {false, true}) {
        const std::string_view kind = skewed ? "arrays of skewed sizes" : "small arrays";
        const double small = report(fmt::format("1,000 {}", kind), moduleOfArrays(1000, skewed));
        const double large = report(fmt::format("100,000 {}", kind), moduleOfArrays(100'000, skewed));
        fmt::print("  The frame costs {:.2f} times as much; it should be at most 3.\n", large / small);
    }
    report("40,000 kernels, 50 to a module", libraryOfKernels(40'000), true);
    report("40,000 kernels in one module", libraryOfKernels(40'000, 40'000), true);
}
