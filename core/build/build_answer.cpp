#include "core/build/build_answer.h"

#include <nlohmann/json.hpp>

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }

    static void from_json(const json& in, std::optional<Value>& value)
    {
        value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
    }
};

namespace cuatlas {

// As CBOR, which takes a path whatever its bytes are.

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShellCommand, directory, words, environment, responseFiles, traceId)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProjectOption, name, value, description, onValue)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildInput, kind, path, stamp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildAnswer, extent, reason, output, ranRecipes, commands, allTargets, options,
                                   notes, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording, command, answer, sources)

namespace {

std::string cborOf(const nlohmann::json& value)
{
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

template <typename Value>
std::optional<Value> fromCbor(std::string_view bytes)
try {
    return nlohmann::json::from_cbor(bytes).get<Value>();
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

} // namespace

std::string encoded(const BuildAnswer& answer)
{
    return cborOf(answer);
}

std::string encoded(const Recording& recording)
{
    return cborOf(recording);
}

std::optional<BuildAnswer> decodedAnswer(std::string_view bytes)
{
    return fromCbor<BuildAnswer>(bytes);
}

std::optional<Recording> decodedRecording(std::string_view bytes)
{
    return fromCbor<Recording>(bytes);
}

} // namespace cuatlas
