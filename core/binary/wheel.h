#pragma once

#include "core/binary/file_slice.h"

#include <map>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

struct zip;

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
    /// PTX files and wheels, which can hold device code and are not opened.
    std::vector<std::string> leftOut;
};

bool isWheel(std::string_view head);

/// Thread-safe. Its members throw InputError.
class Wheel {
public:
    explicit Wheel(std::string path) : m_path(std::move(path)) {}

    /// Finds the libraries, objects, archives, fatbins and cubins by their first bytes or their names.
    WheelContents contents();
    /// Writes a member to the new file `target`, or a part of it after a stop.
    void unpack(const WheelMember& member, const std::string& target, const std::stop_token& stop);

private:
    /// libzip needs one for each thread, and opening one reads the whole list of members.
    zip* ownZip();

    std::string m_path;
    std::mutex m_mutex;
    std::map<std::thread::id, std::shared_ptr<zip>> m_zips;
};

} // namespace cuatlas
