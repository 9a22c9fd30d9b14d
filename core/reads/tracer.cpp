#include "core/reads/tracer.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/ptx/ptx_tokens.h"
#include "core/system/shell_words.h"

namespace cuatlas {
namespace {

void keep(TracedReads& reads, const TracedReads::key_type& key, const TracedRead& read)
{
    TracedRead& kept = reads.try_emplace(key, read).first->second;
    const bool inAssembly = kept.inAssembly || read.inAssembly;
    const bool escapes = kept.escapes || read.escapes;
    kept = read.inLoop && !kept.inLoop ? read : kept;
    kept.inAssembly = inAssembly;
    kept.escapes = escapes;
}

/// The compiler puts a comment before and after inline assembly.
bool isInAssembly(std::string_view ptx, std::size_t position)
{
    constexpr std::size_t longestAssembly = 4096;
    const std::string_view before =
        ptx.substr(position - std::min(position, longestAssembly), std::min(position, longestAssembly));
    const std::size_t mark = before.rfind(" inline asm");
    return mark != std::string_view::npos && before.substr(0, mark).ends_with("begin");
}

} // namespace

Tracer::Tracer(const std::vector<ParsedPtx>& code) : m_code(code)
{
    for (std::size_t text = 0; text < code.size(); ++text) {
        const SymbolGraph& symbols = code[text].ptx->symbols;
        m_files.push_back(sourceFilesOf(code[text].text));
        std::erase_if(m_files.back(), [](const auto& file) { return isSystemPath(file.second); });
        for (const Symbol& symbol : symbols)
            if (symbol.kind == Symbol::Kind::Constant)
                m_constants.insert(symbol.name);
        for (const auto& [index, begin] : code[text].ptx->definitions) {
            const Symbol& function = symbols[index];
            const bool isOwn = function.binding == Binding::Local && function.kind != Symbol::Kind::Kernel;
            m_functions.try_emplace({isOwn ? text : code.size(), function.name}, Code{text, begin});
            m_hasLocalMemory |= function.localBytes > 0;
        }
    }
}

Tracer::Code* Tracer::codeOf(std::size_t text, std::string_view symbol)
{
    auto found = m_functions.find({text, symbol});
    if (found == m_functions.end())
        found = m_functions.find({m_code.size(), symbol});
    if (found == m_functions.end())
        return nullptr;
    Code& code = found->second;
    if (!code.flow)
        code.flow.emplace(code.body.emplace(parseBody(m_code[code.text].text, code.begin, m_files[code.text])),
                          m_budget);
    return &code;
}

TracedReads Tracer::readsOf(std::string_view kernel)
{
    Code* code = codeOf(m_code.size(), kernel);
    return code == nullptr ? TracedReads()
                           : follow(*code, std::vector(code->body->parameters.size(), Value{ReadIndex::Uniform})).reads;
}

const Tracer::Outcome& Tracer::follow(Code& code, const std::vector<Value>& arguments)
{
    // A recursive call finds an outcome here that knows nothing.
    const auto [entry, isNew] = m_outcomes.try_emplace({&code, arguments});
    if (!isNew)
        return entry->second;
    requireAtMost(m_open.size(), 200, "calls within each other");
    const bool isOutermost = m_open.insert(&code).second;
    const Body& body = *code.body;
    std::vector<Value> slots(body.slots);
    for (std::size_t index = 0; index < body.parameters.size(); ++index)
        slots[body.parameters[index]] = index < arguments.size() ? arguments[index] : Value{ReadIndex::Unknown};
    while (propagate(code, slots)) {
    }
    Outcome outcome{.returned = {ReadIndex::Uniform}};
    for (const Slot slot : body.returned)
        outcome.returned.add(slots[slot]);
    collect(code, slots, outcome.reads);
    if (isOutermost)
        m_open.erase(&code);
    return entry->second = std::move(outcome);
}

const Tracer::Outcome* Tracer::followCall(const Code& caller, const Instruction& call, const std::vector<Value>& slots)
{
    Code* callee = call.words.empty() ? nullptr : codeOf(caller.text, call.words.front());
    if (callee == nullptr)
        return nullptr;
    std::vector<Value> arguments;
    for (std::size_t index = 0; index + std::size_t(call.guarded) < call.sources.size(); ++index) {
        arguments.push_back(slots[call.sources[index]]);
        // Threads can be at different depths of a recursion.
        arguments.back().add(m_open.contains(callee) ? ReadIndex::Unknown : ReadIndex::Fixed);
    }
    return &follow(*callee, arguments);
}

Value Tracer::operandsOf(const Instruction& instruction, const std::vector<Value>& slots) const
{
    Value operands;
    for (const Slot slot : instruction.sources)
        operands.add(slots[slot]);
    for (const std::string_view word : instruction.words) {
        operands.add(indexOfWord(word));
        if (const auto constant = m_constants.find(word); constant != m_constants.end())
            operands.tables.try_emplace(*constant);
    }
    for (auto& [table, offset] : operands.tables)
        offset += displacementOf(instruction);
    return operands;
}

bool Tracer::propagate(Code& code, std::vector<Value>& slots)
{
    const Body& body = *code.body;
    m_budget.spend(body.instructions.size());
    bool changed = false;
    std::vector<bool> written(body.slots);
    for (std::size_t block = 0; block + 1 < body.blocks.size(); ++block) {
        for (std::size_t index = body.blocks[block].begin; index < body.blocks[block].end; ++index) {
            const Instruction& instruction = body.instructions[index];
            if (instruction.results.empty())
                continue;
            Value result{ReadIndex::Unknown};
            if (instruction.name() != "call")
                result = resultOf(instruction, operandsOf(instruction, slots), slots, m_hasLocalMemory);
            else if (const Outcome* outcome = followCall(code, instruction, slots))
                result = outcome->returned;
            if (instruction.guarded)
                result.add(slots[instruction.sources.back()].index);
            for (const Slot slot : instruction.results) {
                changed |= slots[slot].add(result);
                // What is written twice, as a loop's counter is, has no one value.
                if (written[slot] && instruction.name() != "st")
                    changed |= slots[slot].add(ReadIndex::Uniform);
                written[slot] = true;
            }
        }
        const Instruction& last = body.instructions[body.blocks[block].end - 1];
        if (body.blocks[block].next.size() > 1 && operandsOf(last, slots).index > ReadIndex::Uniform)
            for (const Slot slot : code.flow->decidedAt(block))
                changed |= slots[slot].add(ReadIndex::Unknown);
    }
    return changed;
}

void Tracer::collect(Code& code, const std::vector<Value>& slots, TracedReads& reads)
{
    const Body& body = *code.body;
    for (std::size_t block = 0; block < body.blocks.size(); ++block)
        for (std::size_t index = body.blocks[block].begin; index < body.blocks[block].end; ++index) {
            Instruction instruction = body.instructions[index];
            const bool inLoop = code.flow->isInLoop(block);
            const bool isCall = instruction.name() == "call";
            if (const Outcome* outcome = isCall ? followCall(code, instruction, slots) : nullptr) {
                for (auto [key, read] : outcome->reads) {
                    read.inLoop |= inLoop;
                    keep(reads, key, read);
                }
                continue;
            }
            const bool loads = isOneOf(instruction.name(), {"ld", "ldu"}) && !contains(instruction.opcode, ".param");
            if (!loads && !instruction.results.empty() && !isCall)
                continue;
            if (isCall && !instruction.words.empty() && contains(instruction.words.back(), "prototype"))
                reads[indirectCall];
            // A guard decides which threads read, and not where.
            instruction.sources.resize(instruction.sources.size() - std::size_t(instruction.guarded));
            const Value address = operandsOf(instruction, slots);
            const bool inAssembly = loads && contains(instruction.opcode, ".const") &&
                                    isInAssembly(m_code[code.text].text, instruction.position);
            m_metBlindAssembly |= inAssembly && address.tables.empty();
            for (const auto& [table, offset] : address.tables)
                keep(reads, {table, loads ? address.index : ReadIndex::Unknown},
                     {inLoop, inAssembly, !loads, instruction.line > 0 ? m_files[code.text].at(instruction.file) : "",
                      instruction.line, Bytes(offset)});
        }
}

} // namespace cuatlas
