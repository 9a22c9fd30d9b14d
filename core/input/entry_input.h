#pragma once

#include "core/binary/device_code.h"
#include "core/binary/unpacker.h"
#include "core/input/binary_input.h"

#include <mutex>
#include <set>

namespace cuatlas {

/// The relocatable code that a linked file still carries for one architecture, read once and on demand. Thread-safe.
class CarriedObjects {
public:
    CarriedObjects(const DeviceCode& code, const InputFile& file) : m_code(code), m_file(file) {}

    /// Null where `module` is not their link: a file can hold whole-program modules beside its linked one, and nothing
    /// in a cubin says which it is. Throws InputError.
    const std::vector<ObjectCode>* inputsOf(const Module& module);

private:
    const DeviceCode& m_code;
    const InputFile& m_file;
    std::mutex m_mutex;
    std::optional<std::vector<ObjectCode>> m_objects;
    std::set<std::string_view> m_symbols;
};

/// One cubin or PTX text of a binary, which becomes one module.
struct EntryTask {
    const InputFile* file;
    const CodeUnit* unit;
    const FatbinEntry* entry;
    /// Null where the file carries none.
    std::shared_ptr<CarriedObjects> carried;
    /// Only for a file that holds no cubin at all: a large library can have thousands of PTX texts.
    bool runsPtxas = false;
};

/// Its module or why it has none; neither for one that is empty or not wanted.
Snapshot mapEntry(Job& job, const EntryTask& task, Unpacker& unpacker);

} // namespace cuatlas
