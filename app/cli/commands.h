#pragma once

#include "app/cli/program.h"

#include <QStringList>

namespace cuatlas {

/// All of `main`, for both programs.
int runCommandLine(int argc, char** argv, const Graphics* graphics);

// Each gets the words after its name. It returns the exit status, or throws.
int runReport(Program& program, const QStringList& words);
int runCheck(Program& program, const QStringList& words);
int runDiff(Program& program, const QStringList& words);
int runWhatIf(Program& program, const QStringList& words);
int runTry(Program& program, const QStringList& words);
int runCompare(Program& program, const QStringList& words);
int runProbeCommand(Program& program, const QStringList& words);
/// These words are bytes, since the user's command must get them unchanged.
int runBuild(Program& program, const std::vector<std::string>& words);
int runProgram(Program& program, const std::vector<std::string>& words);

} // namespace cuatlas
