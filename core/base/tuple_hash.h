#pragma once

#include <functional>
#include <tuple>

namespace cuatlas {

/// For the key of an unordered container; the standard library has none.
struct TupleHash {
    template <typename... Parts>
    std::size_t operator()(const std::tuple<Parts...>& key) const
    {
        constexpr std::size_t prime = 1'000'003;
        std::size_t hash = 0;
        std::apply([&](const Parts&... parts) { ((hash = hash * prime + std::hash<Parts>()(parts)), ...); }, key);
        return hash;
    }
};

} // namespace cuatlas
