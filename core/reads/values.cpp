#include "core/reads/values.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cuatlas {
namespace {

/// Its result goes by its operands alone.
bool isArithmetic(std::string_view name)
{
    return isOneOf(name,
                   {"mov",   "add",      "sub",   "mul",  "mad",  "cvt",   "cvta",  "shl",  "shr", "and",  "or",
                    "xor",   "not",      "setp",  "selp", "fma",  "neg",   "abs",   "min",  "max", "div",  "rem",
                    "set",   "slct",     "shf",   "bfe",  "bfi",  "prmt",  "lop3",  "popc", "clz", "brev", "bfind",
                    "mul24", "mad24",    "sad",   "cnot", "rcp",  "sqrt",  "rsqrt", "sin",  "cos", "lg2",  "ex2",
                    "tanh",  "copysign", "testp", "dp4a", "dp2a", "szext", "bmsk"});
}

/// As threadIdx.x / 32 does, which a whole warp may share, depending on the block's shape.
bool dropsLane(const Instruction& instruction)
{
    const std::vector<std::string_view>& words = instruction.words;
    const Bytes number = words.empty() ? 0 : parseNumber(words.back()).value_or(0);
    if (instruction.name() == "and")
        return number > 0 && number % 32 == 0;
    return instruction.name() == "shr" ? number >= 5 : instruction.name() == "div" && number >= 32;
}

bool namesSpace(std::string_view opcode)
{
    return std::ranges::any_of(std::array{".global", ".shared", ".const", ".param"},
                               [&](const char* space) { return contains(opcode, space); });
}

} // namespace

bool Value::add(const Value& other)
{
    const std::size_t known = tables.size();
    tables.insert(other.tables.begin(), other.tables.end());
    const bool gainsData = other.hasOwnData && !std::exchange(hasOwnData, true);
    return std::exchange(index, std::max(index, other.index)) < other.index || tables.size() > known || gainsData;
}

std::int64_t displacementOf(const Instruction& instruction)
{
    if (instruction.words.empty() || !isOneOf(instruction.name(), {"add", "mov", "cvta", "ld", "ldu"}))
        return 0;
    // One that goes backwards, or past any bank, says nothing of the field.
    const Bytes number = parseNumber(instruction.words.back()).value_or(0);
    return number < Bytes(1) << 32 ? std::int64_t(number) : 0;
}

ReadIndex indexOfWord(std::string_view word)
{
    if (!word.starts_with('%'))
        return ReadIndex::Fixed;
    if (isOneOf(word, {"%tid.x", "%laneid"}) || word.starts_with("%lanemask"))
        return ReadIndex::PerThread;
    // Whether a warp shares %tid.y goes by the block's shape.
    const bool isOfBlock = isOneOf(word.substr(0, word.find('.')),
                                   {"%ctaid", "%ntid", "%nctaid", "%gridid", "%warpid", "%smid", "%nsmid", "%nwarpid",
                                    "%clusterid", "%nclusterid", "%cluster_ctaid", "%cluster_nctaid",
                                    "%cluster_ctarank", "%cluster_nctarank", "%dynamic_smem_size"});
    return isOfBlock ? ReadIndex::Uniform : ReadIndex::Unknown;
}

Value resultOf(const Instruction& instruction, Value operands, const std::vector<Value>& slots, bool hasLocalMemory)
{
    const std::string_view name = instruction.name();
    const bool isParameter = contains(instruction.opcode, ".param");
    if (isArithmetic(name) || isParameter) {
        const bool isOneLane = operands.index == ReadIndex::PerThread && !operands.hasOwnData && dropsLane(instruction);
        return {isOneLane ? ReadIndex::Unknown : operands.index,
                name == "setp" ? decltype(operands.tables)() : std::move(operands.tables), operands.hasOwnData};
    }
    if (name == "ld" || name == "ldu") {
        const bool mayBeOwn =
            !namesSpace(instruction.opcode) && (hasLocalMemory || contains(instruction.opcode, ".local"));
        return {.index = std::max(operands.index, mayBeOwn ? ReadIndex::Unknown : ReadIndex::Uniform),
                .hasOwnData = operands.index == ReadIndex::PerThread};
    }
    if (name == "atom")
        return {ReadIndex::PerThread};
    if (name == "shfl" && !instruction.sources.empty() &&
        slots[instruction.sources.front()].index <= ReadIndex::Uniform && instruction.results.size() == 1)
        return {std::max(ReadIndex::Uniform, instruction.guarded ? operands.index : ReadIndex::Fixed),
                std::move(operands.tables)};
    // What threads exchange may or may not be the same for all of them afterwards.
    const bool exchanges = isOneOf(name, {"shfl", "vote", "redux", "match", "bar", "barrier"});
    return {exchanges ? ReadIndex::Unknown : std::max(operands.index, ReadIndex::Unknown), std::move(operands.tables)};
}

} // namespace cuatlas
