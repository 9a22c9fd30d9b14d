#pragma once

#include "core/export/export.h"
#include "core/job/request.h"

#include <QCoreApplication>

namespace cuatlas {

struct WindowStart {
    /// Its paths count as trusted.
    Request request;
    bool openExample = false;
    /// Paths, which may be empty.
    std::string baseline;
    std::string budgetFile;
};

/// All that takes Qt's GUI libraries. cuatlas-window has it, and cuatlas does not.
struct Graphics {
    const PictureWriter& pictures;
    /// One that can paint, and needs no display.
    std::unique_ptr<QCoreApplication> (*makePainter)(int& argc, char** argv);
    /// Returns the exit status.
    int (*openWindow)(int& argc, char** argv, const WindowStart& start);
};

/// This process, as the commands need it.
class Program {
public:
    Program(char** argv, const Graphics* graphics) : m_argv(argv), m_graphics(graphics) {}

    /// Where this is cuatlas, cuatlas-window takes its place and starts again with the same arguments. So call it
    /// before reading standard input or starting anything. Throws CommandError, about `purpose`, where that is not
    /// installed.
    void requireGraphics(std::string_view purpose) const;
    /// The same where the format is a picture's, and gives the options their painter.
    void prepare(ExportOptions& options) const;

    /// Makes Qt's application object, which the caller keeps while it works.
    std::unique_ptr<QCoreApplication> start(Format format = Format::Text);
    int openWindow(const WindowStart& start) { return m_graphics->openWindow(m_argc, m_argv, start); }

private:
    /// Qt is shown no arguments, since it would take some of ours for its own.
    int m_argc = 1;
    char** m_argv;
    const Graphics* m_graphics;
};

} // namespace cuatlas
