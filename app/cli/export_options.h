#pragma once

#include "app/cli/command_line.h"
#include "core/export/export.h"

namespace cuatlas {

/// --size, --scale and --theme.
QList<QCommandLineOption> canvasOptions();
/// Those, after --view, --module and --kernel.
QList<QCommandLineOption> pictureOptions();

/// From --format, -o, --all and the picture's options. Throws CommandError, as `chooseMap` does.
ExportOptions exportOptionsOf(const CommandLine& line);

/// The map that --view, --module and --kernel name; empty where they leave the choice to us.
std::optional<MapSpec> chooseMap(const CommandLine& line, const Snapshot& snapshot);

} // namespace cuatlas
