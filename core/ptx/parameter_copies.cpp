#include "core/ptx/parameter_copies.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace cuatlas {
namespace {

constexpr Bytes smallestReported = 128;

/// The size of what an instruction such as "st.local.v4.f32" moves.
Bytes bytesMoved(std::string_view instruction)
{
    const Bytes lanes = parseNumber(after(instruction, ".v", ".")).value_or(1);
    const std::string_view type = instruction.substr(instruction.rfind('.') + 1);
    return lanes * parseNumber(type.substr(std::min<std::size_t>(type.size(), 1))).value_or(0) / 8;
}

/// Follows values from `ld.param` to `st.local`, in the order of the text. A copy is either a run of such pairs, or
/// one pair in a loop over the parameter's address.
class CopyTrace {
public:
    struct Copied {
        Bytes bytes = 0;
        bool inALoop = false;
    };

    explicit CopyTrace(const std::string& kernel) : m_prefix(kernel + "_param_") {}

    void read(std::string_view line)
    {
        const std::vector<std::string_view> words = split(line, " \t,;{}[]+");
        if (words.size() == 1 && words[0].ends_with(':')) {
            m_label = words[0].substr(0, words[0].size() - 1);
            m_storedSinceLabel.reset();
            m_values.clear();
        }
        if (words.size() < 3)
            return;
        const std::string_view instruction = words[0];
        if (instruction.starts_with("ld.param")) {
            const std::string_view operand = after(line, "[", "]");
            const std::string_view base = operand.substr(0, operand.find('+'));
            if (const auto parameter = parameterAt(base))
                for (auto target = words.begin() + 1; target != words.end() && *target != base; ++target)
                    m_values[*target] = *parameter;
        } else if (instruction.starts_with("st.local")) {
            if (const auto value = m_values.find(words.back()); value != m_values.end()) {
                m_copied[value->second].bytes += bytesMoved(instruction);
                m_storedSinceLabel = value->second;
            }
        } else if (contains(line, "bra") && words.back() == m_label && m_storedSinceLabel) {
            m_copied[*m_storedSinceLabel].inALoop = true;
        } else if (instruction.starts_with("mov.") || instruction.starts_with("add.")) {
            if (const auto parameter = parameterAt(words[2]))
                m_addresses[words[1]] = *parameter;
        }
    }

    const std::map<std::size_t, Copied>& copied() const { return m_copied; }

private:
    std::optional<std::size_t> parameterAt(std::string_view word) const
    {
        if (word.starts_with(m_prefix))
            return parseNumber(word.substr(m_prefix.size()));
        const auto known = m_addresses.find(word);
        return known != m_addresses.end() ? std::optional(known->second) : std::nullopt;
    }

    std::string m_prefix;
    std::unordered_map<std::string_view, std::size_t> m_addresses;
    /// The registers that were loaded from a parameter since the last label.
    std::unordered_map<std::string_view, std::size_t> m_values;
    std::string_view m_label;
    std::optional<std::size_t> m_storedSinceLabel;
    std::map<std::size_t, Copied> m_copied;
};

} // namespace

void addParameterCopies(Module& module, std::string_view ptx)
{
    for (Function& kernel : module.kernels) {
        const Region* bank = findRegion(kernel.regions, Role::Parameters);
        const Bytes frame = kernel.frame.value_or(0);
        std::vector<Bytes> sizes;
        if (bank != nullptr)
            for (const Allocation& parameter : bank->allocations)
                if (parameter.kind == AllocationKind::Parameter)
                    sizes.push_back(parameter.size);
        // ptxas may undo the copy, and then the frame is too small for it.
        const auto couldBeCopied = [&](Bytes size) { return size >= smallestReported && size <= frame; };
        if (std::ranges::none_of(sizes, couldBeCopied))
            continue;
        CopyTrace trace(kernel.symbol);
        for (const std::string_view line : linesOf(after(ptx, ".entry " + kernel.symbol + "(", "\n}\n")))
            trace.read(line);
        for (const auto& [index, copied] : trace.copied())
            if (index < sizes.size() && couldBeCopied(sizes[index]) &&
                (copied.inALoop || 2 * copied.bytes >= sizes[index]))
                kernel.editSource().copiedParameters.push_back(index);
    }
}

} // namespace cuatlas
