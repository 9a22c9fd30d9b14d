#pragma once

#include "core/model/region.h"
#include "core/reads/body.h"

#include <map>

namespace cuatlas {

/// What is known of a slot over the threads of a warp.
struct Value {
    /// How it varies, in the terms of an index.
    ReadIndex index = ReadIndex::Fixed;
    /// The constants that it may point into, each with the fixed part of the first offset that was seen.
    std::map<std::string_view, std::int64_t> tables;
    /// It holds what each thread loaded for itself, so its high bits vary as much as its low ones.
    bool hasOwnData = false;

    /// Takes in what `other` may be too. Returns whether that changed anything.
    bool add(const Value& other);
    bool add(ReadIndex other) { return add(Value{other}); }
    auto operator<=>(const Value&) const = default;
};

/// The number that an instruction adds to an address, or 0.
std::int64_t displacementOf(const Instruction& instruction);

/// How a special register such as %tid.x varies. Any other word is fixed.
ReadIndex indexOfWord(std::string_view word);

/// What an instruction other than a call makes of `operands`, which is all of them together. `hasLocalMemory` says that
/// a generic address may be one of a thread's own stack.
Value resultOf(const Instruction& instruction, Value operands, const std::vector<Value>& slots, bool hasLocalMemory);

} // namespace cuatlas
