#pragma once

#include "core/model/region.h"

namespace cuatlas {

/// The copies that one declaration has in a region.
struct Declared {
    std::vector<const Allocation*> copies;
    Bytes size = 0;

    const Allocation& first() const { return *copies.front(); }
};

/// The user's variables of at least `smallest` bytes, largest first.
std::vector<Declared> declarationsIn(const Region& region, Bytes smallest = 0);

/// "lut is stored 3 times, 4,096 bytes each".
std::string copiesText(const Declared& table);

} // namespace cuatlas
