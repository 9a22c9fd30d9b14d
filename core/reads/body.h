#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cuatlas {

/// Whatever holds a value in a function: a register, or a parameter of it or of a call that it makes.
using Slot = std::uint32_t;

struct Instruction {
    /// "ld.const.f32"
    std::string_view opcode;
    std::vector<Slot> results;
    /// With its guard, which is the last of them. A call's are its arguments.
    std::vector<Slot> sources;
    bool guarded = false;
    /// The operands that are no slots: symbols, labels, special registers and numbers.
    std::vector<std::string_view> words;
    /// Its place in the text.
    std::size_t position = 0;
    /// From the last `.loc`; 0 where there is none.
    int file = 0;
    int line = 0;

    /// "ld"
    std::string_view name() const { return opcode.substr(0, opcode.find('.')); }
};

/// A run of instructions that is entered only at its start.
struct Block {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::size_t> next;
    std::vector<std::size_t> previous;
};

/// One function's PTX.
struct Body {
    std::vector<Slot> parameters;
    std::vector<Slot> returned;
    Slot slots = 0;
    std::vector<Instruction> instructions;
    /// The last is empty, and every way out leads to it.
    std::vector<Block> blocks;
};

/// `begin` is just after the function's `.entry` or `.func`. Code that was inlined from outside `files` has the line
/// of its call. Throws InputError.
Body parseBody(std::string_view ptx, std::size_t begin, const std::map<int, std::string>& files);

} // namespace cuatlas
