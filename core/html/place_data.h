#pragma once

#include "core/html/value_pool.h"
#include "core/present/headline.h"
#include "core/present/search.h"
#include "core/treemap/tree.h"

#include <unordered_map>

// The page's data for modules and kernels. resources/html/script/types.d.ts has its types.

namespace cuatlas {

struct PlaceContext {
    const Survey& survey;
    /// They qualify each verdict.
    const std::vector<std::string>& marks;
    /// The order of the tables, by module and kernel.
    std::map<std::pair<std::size_t, std::optional<std::size_t>>, ValuePool::Value> ranks;
};

/// Functions' whole names as texts of a pool. Each is demangled once.
class WholeNames {
public:
    explicit WholeNames(ValuePool& pool) : m_pool(pool) {}

    ValuePool::Value of(const Function& function);

private:
    ValuePool& m_pool;
    std::unordered_map<std::string_view, ValuePool::Value> m_bySymbol;
};

/// A `ModuleData` for each. It is quickest where they are one module's architectures.
std::vector<ValuePool::Value> modulesData(ValuePool& pool, const PlaceContext& context,
                                          const std::vector<const ListedModule*>& modules);

ValuePool::Value gaugeData(ValuePool& pool, const Gauge& gauge);
/// The page puts the name of the kernel at hand between the parts of `scope`.
ValuePool::Value headlineData(ValuePool& pool, const Headline& headline, const std::vector<std::string>& scope);
ValuePool::Value legendData(ValuePool& pool, const Tree& tree);

} // namespace cuatlas
