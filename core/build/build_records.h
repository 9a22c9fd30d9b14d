#pragma once

#include "core/build/build_context.h"

// What make and ninja have written down about the objects in a build folder. Objects are named from its top.

namespace cuatlas {

bool usesNinja(const std::string& buildFolder);
/// Runs the folder's own make or ninja, which cannot write.
ProcessResult askBuildTool(const BuildContext& context, const std::string& buildFolder, const Words& arguments);

/// The compiles of all targets, also of those that a plain build leaves out. Throws InputError.
std::vector<ShellCommand> compilesIn(const BuildContext& context, const std::string& buildFolder);

/// By object, the files that the compiler said it read: of the given objects, or else of all.
std::map<std::string, Words> inputsInNinjasRecords(const BuildContext& context, const std::string& buildFolder,
                                                   const Words& objects = {});
/// The same from an object's .d file, or from FindCUDA's .depend file.
Words inputsListedIn(const std::string& list);

/// The script that holds the flags with which FindCUDA makes `object`; both are absolute. Empty unless there is exactly
/// one, since each configuration leaves its own.
std::string findCudaScriptOf(const std::string& object);

} // namespace cuatlas
