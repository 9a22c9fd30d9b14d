#pragma once

#include "core/analysis/findings/table_copies.h"

namespace cuatlas {

// What moving a table from constant to global memory does to its kernels' speed. docs/reads.md has the measurements.

/// From the table that gains most by a move to the one that loses most.
enum class MoveEffect : std::uint8_t {
    ScatteredInLoop,
    Scattered,
    Unread,
    Swept,
    Indifferent,
    Fixed,
    Unknown,
    FixedInLoop,
    CachedInLoop
};

/// A few words split a warp's read only a few ways.
constexpr Bytes smallestScattered = 64;

/// The array of a struct that a read indexes, or else the whole variable.
FieldPath partReadBy(const ConstantRead& read, const Allocation& variable);
MoveEffect moveEffectOf(const Declared& table);
/// It is the user's own, and no code counts on its being in constant memory.
bool canMove(const Declared& table);
/// "lut is read at each thread's own index, so this is likely to be faster."; empty where nothing is known.
std::string moveEffectText(const Declared& table, const std::string& name);

} // namespace cuatlas
