#pragma once

#include "core/build/project.h"

namespace cuatlas {

/// Finds the compiles, archives and device links among a build's commands. Names are relative to `root`.
/// `builtObjects` are up to date and hold device code, so a link of those alone counts too.
Project projectFromCommands(const std::vector<ShellCommand>& commands, const std::string& root,
                            const std::vector<NamedFile>& builtObjects = {});

/// The files that a command of a CUDA compiler makes; none for any other command.
Words outputsOf(const ShellCommand& shell);

/// Whether it compiles or links device code, or would if its response files were there.
bool isCudaCommand(const ShellCommand& shell);

/// `first`, and those of `second` that make something else.
std::vector<ShellCommand> withOtherOutputs(std::vector<ShellCommand> first, const std::vector<ShellCommand>& second);

} // namespace cuatlas
