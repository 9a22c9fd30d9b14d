#pragma once

#include "core/types/debug_types.h"

#include <unordered_map>

#include <elfutils/libdw.h>

namespace cuatlas {

/// Turns the type records of one DWARF file into fields.
class DwarfTypes {
public:
    /// `files` are those of a PTX text, which has no table of lines. Structs are listed in `found`.
    DwarfTypes(const std::map<int, std::string>& files, DebugTypes& found) : m_files(files), m_found(found) {}

    /// A variable's or a parameter's record, or any other for its name and place.
    DebugVariable variableOf(Dwarf_Die& die);
    /// A nameless variable of a type's record.
    DebugVariable valueOf(Dwarf_Die& type);

private:
    struct Type {
        std::string name;
        /// What follows a variable's name: "[3][2]".
        std::string dimensions;
        Bytes size = 0;
        Bytes alignment = 1;
        Shape shape;
        /// How many fields it has, to any depth, and how deep they go.
        std::size_t weight = 0;
        int depth = 0;
    };

    const Type& typeOf(Dwarf_Die& die, int depth);
    const Type& typeAt(Dwarf_Die& type, int depth);
    Type read(Dwarf_Die& type, int depth);
    Type readArray(Dwarf_Die& type, int depth);
    Type readRecord(Dwarf_Die& type, int depth);
    Declaration placeOf(Dwarf_Die& die) const;

    const std::map<int, std::string>& m_files;
    DebugTypes& m_found;
    std::unordered_map<Dwarf_Off, Type> m_types;
};

/// Empty where the record, and any that it completes, lacks the attribute.
std::string textOf(Dwarf_Die& die, unsigned attribute);

} // namespace cuatlas
