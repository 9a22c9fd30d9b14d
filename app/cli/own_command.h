#pragma once

#include "app/cli/command_line.h"
#include "app/cli/program.h"
#include "core/export/export.h"

namespace cuatlas {

/// The words of `build` and of `run`: our options, then "--" and the user's own command.
class OwnCommand {
public:
    explicit OwnCommand(const std::vector<std::string>& words);

    /// Call it before the command starts. Throws CommandError, with `example` where there is no command.
    void prepare(Program& program, const std::string& example);
    /// To the file, or else to standard error, and then what has no map.
    void write(const SnapshotPtr& snapshot, const std::string& title);
    void sayUnwritten() const;

    CommandLine line;
    std::vector<std::string> command;
    ExportOptions options;
};

} // namespace cuatlas
