#include "core/pipeline/hidden_uses.h"

#include "core/analysis/what_if.h"
#include "core/model/text.h"
#include "core/pipeline/source_text.h"
#include "core/toolchain/cache.h"

#include <algorithm>
#include <map>

namespace cuatlas {
namespace {

using UnreadByName = std::multimap<std::string, Allocation*, std::less<>>;

UnreadByName unreadVariables(Snapshot& snapshot)
{
    UnreadByName unread;
    for (Module& module : snapshot.modules)
        for (Region& region : module.regions)
            for (Allocation& variable : region.allocations)
                if (const auto& readers = variable.provenance().readBy;
                    readers && readers->empty() && variable.origin == Origin::User && !variable.symbol.empty())
                    unread.emplace(identifierOf(variable), &variable);
    return unread;
}

/// Whether the text so far has left an #if open that asks about the architecture.
class ArchConditions {
public:
    void read(std::string_view line)
    {
        line = trimmed(line);
        if (!line.starts_with('#'))
            return;
        line = trimmed(line.substr(1));
        const bool asks = contains(line, "__CUDA_ARCH");
        if (line.starts_with("if"))
            m_open.push_back(asks);
        else if (line.starts_with("elif") && asks && !m_open.empty())
            m_open.back() = true;
        else if (line.starts_with("endif") && !m_open.empty())
            m_open.pop_back();
    }

    bool inside() const { return std::ranges::count(m_open, true) > 0; }

private:
    std::vector<bool> m_open;
};

void markUsesIn(const std::string& text, const UnreadByName& unread)
{
    const std::string blanked = codeOf(text);
    const std::string_view code = blanked;
    ArchConditions conditions;
    for (const std::string_view line : linesOf(text)) {
        conditions.read(line);
        const auto lineStart = std::size_t(line.data() - text.data());
        for (std::size_t at = lineStart; at < lineStart + line.size(); ++at) {
            const std::size_t begin = at;
            while (at < code.size() && isWordCharacter(code[at]))
                ++at;
            const auto [first, last] = unread.equal_range(code.substr(begin, at - begin));
            if (first == last)
                continue;
            const std::size_t statement = statementStart(code, begin);
            const std::string_view lead = code.substr(statement, begin - statement);
            const bool declares = contains(lead, "__constant__") && !contains(lead, "=");
            for (auto entry = first; entry != last; ++entry) {
                if (contains(lead, "GetSymbolAddress"))
                    entry->second->editProvenance().hostTakesAddress = true;
                else if (conditions.inside() && !declares)
                    entry->second->editProvenance().namedInSkippedCode = true;
            }
        }
    }
}

} // namespace

void markHiddenUses(Snapshot& snapshot)
{
    const UnreadByName unread = unreadVariables(snapshot);
    if (!unread.empty())
        for (const std::string& source : sourcesOf(snapshot))
            markUsesIn(contentsIfAny(source), unread);
}

} // namespace cuatlas
