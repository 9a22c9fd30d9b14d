#pragma once

#include "core/binary/file_slice.h"

#include <stop_token>
#include <vector>

// A Python wheel is a zip archive.

namespace cuatlas {

struct WheelMember {
    /// Its path in the wheel. It is only ever shown.
    std::string name;
    std::uint64_t index = 0;
    Bytes size = 0;
};

struct WheelContents {
    std::vector<WheelMember> binaries;
    /// The name of each member that cannot be opened, and why.
    std::vector<std::pair<std::string, std::string>> unread;
};

bool isWheel(std::string_view head);

/// Finds the libraries, objects, archives, fatbins and cubins by their first bytes. Throws InputError.
WheelContents readWheel(const std::string& wheel);

/// Writes a member to the new file `target`, or a part of it after a stop. Throws InputError.
void unpackMember(const std::string& wheel, const WheelMember& member, const std::string& target,
                  const std::stop_token& stop);

} // namespace cuatlas
