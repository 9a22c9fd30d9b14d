#pragma once

#include "core/binary/fatbin.h"
#include "core/model/snapshot.h"
#include "core/model/symbol_graph.h"

#include <stop_token>

namespace cuatlas {

/// The device code of one source file or one device link, for all its architectures.
struct CodeUnit {
    /// What tells it from the others in its file: "(dense.o)", ": dense" or " #3". Empty where it is alone.
    std::string suffix;
    std::vector<FatbinEntry> entries;
    std::optional<HostReferences> host;
    /// See scan.h for what that leaves open.
    bool foundByScan = false;
};

/// Where a file's device code lies. Nothing is unpacked yet.
struct DeviceCode {
    std::vector<CodeUnit> units;
    /// The relocatable code that a linked file still carries. It went into `units`, so it must not count again.
    std::vector<CodeUnit> linkInputs;
    /// Archive members that could not be read; `input` holds the member's suffix.
    std::vector<Unread> unread;
    /// The files of a thin archive.
    std::vector<std::string> memberFiles;
};

/// How many digits of a checksum CuPy has put before the code in a file that starts so; else 0.
Bytes checksumBefore(std::string_view head);

/// Whether a file that starts so is a cubin, fatbin, object, archive, library or executable, of any platform.
bool isBinary(std::string_view head);

/// With `scan`, a host file's data is searched too, and what is found there follows its other units.
/// Throws InputError where the file as a whole cannot be read.
DeviceCode findDeviceCode(const FileSlice& file, bool scan = false, const std::stop_token& stop = {});

} // namespace cuatlas
