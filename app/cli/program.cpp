#include "app/cli/program.h"

#include "app/cli/command_line.h"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>

#include <unistd.h>

namespace cuatlas {

void Program::requireGraphics(std::string_view purpose) const
{
    if (m_graphics != nullptr)
        return;
    const std::string window = std::filesystem::read_symlink("/proc/self/exe").replace_filename("cuatlas-window");
    execv(window.c_str(), m_argv);
    if (errno != ENOENT)
        throw CommandError(
            fmt::format("{} needs {}, which cannot be started: {}", purpose, window, std::strerror(errno)));
    throw CommandError(fmt::format("{} needs {}, which is not installed. The package cuatlas has it, and cuatlas-cli "
                                   "does not. `cuatlas report PATH -o map.html` draws the map without it.",
                                   purpose, window));
}

void Program::prepare(ExportOptions& options) const
{
    if (!isPicture(options.format))
        return;
    requireGraphics("a PNG or SVG picture");
    options.pictures = &m_graphics->pictures;
}

std::unique_ptr<QCoreApplication> Program::start(Format format)
{
    return isPicture(format) ? m_graphics->makePainter(m_argc, m_argv)
                             : std::make_unique<QCoreApplication>(m_argc, m_argv);
}

} // namespace cuatlas
