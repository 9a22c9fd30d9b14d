#pragma once

#include <string_view>
#include <vector>

namespace cuatlas::test {

/// Feeds any bytes to one parser, and what comes of them to the reports. Its first inputs are in seeds/NAME.
struct FuzzTarget {
    std::string_view name;
    /// Returns whether the parser accepted the bytes. Throws only where it broke one of its promises.
    bool (*run)(std::string_view bytes);
};

const std::vector<FuzzTarget>& fuzzTargets();

} // namespace cuatlas::test
