#include "core/report/text_kernels.h"

#include "core/base/parallel.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"
#include "core/present/overview.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

namespace cuatlas {
namespace {

constexpr std::size_t rowsAtATime = 256;

/// A library has each kernel once for each architecture, and demangling is most of the cost of its row. Thread-safe.
class ShortNames {
public:
    const std::string& of(std::string_view symbol)
    {
        Shelf& shelf = m_shelves[symbol.size() % m_shelves.size()];
        const std::scoped_lock lock(shelf.mutex);
        const auto [entry, isNew] = shelf.names.try_emplace(symbol);
        if (isNew)
            entry->second = shortName(symbol);
        return entry->second;
    }

private:
    struct Shelf {
        std::mutex mutex;
        std::unordered_map<std::string_view, std::string> names;
    };

    /// Many, so that threads seldom wait for each other.
    std::vector<Shelf> m_shelves = std::vector<Shelf>(509);
};

} // namespace

TextTable kernelTable(const Snapshot& snapshot, const std::vector<Place>& kernels)
{
    TextTable table(lowerHeadings(kernelHeadings(), "kernel"));
    std::vector<TextTable> parts((kernels.size() + rowsAtATime - 1) / rowsAtATime);
    ShortNames names;
    forEachInParallel(parts.size(), [&](std::size_t part) {
        for (std::size_t row = part * rowsAtATime; row < std::min(kernels.size(), (part + 1) * rowsAtATime); ++row) {
            const Module& module = snapshot.modules[kernels[row].module];
            const Function& kernel = module.kernels[*kernels[row].kernel];
            std::vector<std::string> cells = kernelFigures(module, kernel);
            cells.push_back(names.of(kernel.symbol) + " in " + moduleLabel(module));
            parts[part].add(cells);
        }
    });
    for (TextTable& part : parts)
        table.append(std::move(part));
    return table;
}

} // namespace cuatlas
