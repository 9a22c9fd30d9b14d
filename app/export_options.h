#pragma once

#include "command_line.h"
#include "ui/export/export.h"

#include <QCoreApplication>

namespace cuatlas {

/// --size, --scale and --theme.
QList<QCommandLineOption> canvasOptions();
/// Those, after --view, --module and --kernel.
QList<QCommandLineOption> pictureOptions();

/// From --format, -o, --all and the picture's options. Throws CommandError, as `chooseMap` does.
ExportOptions exportOptionsOf(const CommandLine& line);

/// The map that --view, --module and --kernel name; empty where they leave the choice to us.
std::optional<MapSpec> chooseMap(const CommandLine& line, const Snapshot& snapshot);

/// One with fonts where the format needs them. None needs a display.
std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv, Format format);

} // namespace cuatlas
