#pragma once

#include "core/build/folder.h"
#include "core/input/binary_input.h"

namespace cuatlas {

struct Input {
    enum class Kind : std::uint8_t { Folder, CompileCommands, Source, Binary, Other };

    Kind kind = Kind::Other;
    InputFile file;
};

/// Says what each path is, once for each file however it is spelled. One that cannot be opened goes to
/// `snapshot.unread`.
std::vector<Input> classifyInputs(const std::vector<std::string>& paths, Snapshot& snapshot);

/// The binaries under a folder, each once however many links lead to it.
std::vector<InputFile> binariesUnder(const std::string& folder);

} // namespace cuatlas
