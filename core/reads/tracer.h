#pragma once

#include "core/reads/flow.h"
#include "core/reads/reads.h"
#include "core/reads/values.h"

#include <map>
#include <set>

namespace cuatlas {

/// A read of a constant, or a use of its address that cannot be followed.
struct TracedRead {
    bool inLoop = false;
    bool inAssembly = false;
    /// Its address is stored, or passed to code that is not followed.
    bool escapes = false;
    std::string file;
    int line = 0;
    Bytes offset = 0;
};

/// By the constant's symbol and the kind of index.
using TracedReads = std::map<std::pair<std::string_view, ReadIndex>, TracedRead>;
/// What stands among them for a call through a pointer.
constexpr TracedReads::key_type indirectCall{"", ReadIndex::Unknown};

/// Follows values through functions, once for each set of arguments that they are called with.
class Tracer {
public:
    explicit Tracer(const std::vector<ParsedPtx>& code);

    /// Empty where the code lacks the kernel. Throws InputError.
    TracedReads readsOf(std::string_view kernel);
    /// Whether a kernel so far has read constant memory in assembly, at no known address.
    bool metBlindAssembly() const { return m_metBlindAssembly; }

private:
    struct Code {
        std::size_t text = 0;
        std::size_t begin = 0;
        std::optional<Body> body;
        std::optional<Flow> flow;
    };
    struct Outcome {
        Value returned{ReadIndex::Unknown};
        TracedReads reads;
    };

    Code* codeOf(std::size_t text, std::string_view symbol);
    const Outcome& follow(Code& code, const std::vector<Value>& arguments);
    const Outcome* followCall(const Code& caller, const Instruction& call, const std::vector<Value>& slots);
    Value operandsOf(const Instruction& instruction, const std::vector<Value>& slots) const;
    bool propagate(Code& code, std::vector<Value>& slots);
    void collect(Code& code, const std::vector<Value>& slots, TracedReads& reads);

    const std::vector<ParsedPtx>& m_code;
    std::vector<std::map<int, std::string>> m_files;
    /// A function that is not static stands under the number of texts, since any of them can call it.
    std::map<std::pair<std::size_t, std::string_view>, Code> m_functions;
    std::set<std::string_view> m_constants;
    bool m_hasLocalMemory = false;
    std::map<std::pair<const Code*, std::vector<Value>>, Outcome> m_outcomes;
    std::set<const Code*> m_open;
    FlowBudget m_budget;
    bool m_metBlindAssembly = false;
};

} // namespace cuatlas
