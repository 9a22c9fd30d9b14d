#pragma once

#include "core/base/input_error.h"
#include "core/base/limits.h"
#include "core/model/snapshot.h"
#include "core/saved/json_words.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <utility>

// All of this throws InputError, with a phrase that follows "damaged: ".

namespace cuatlas {

/// It lives as long as its parser keeps the document.
using JsonValue = simdjson::dom::element;
using JsonValues = std::vector<JsonValue>;

inline JsonValue parseJson(simdjson::dom::parser& parser, const std::string& text)
{
    JsonValue json;
    if (const simdjson::error_code error = parser.parse(text).get(json); error != simdjson::SUCCESS)
        throw InputError(fmt::format("it is not JSON ({})", simdjson::error_message(error)));
    return json;
}

/// The members of one JSON object, each checked for its type and range. Null counts as absent.
class Fields {
public:
    explicit Fields(JsonValue json)
    {
        if (json.get(m_object) != simdjson::SUCCESS)
            throw InputError("another kind of value stands where an object belongs");
        for (const auto& member : m_object)
            m_keys |= bitOf(member.key);
    }

    std::optional<JsonValue> find(std::string_view key) const
    {
        JsonValue json;
        const bool isThere = (m_keys & bitOf(key)) != 0 && m_object.at_key(key).get(json) == simdjson::SUCCESS;
        return isThere && !json.is_null() ? std::optional(json) : std::nullopt;
    }

    bool has(std::string_view key) const { return find(key).has_value(); }
    bool isNull(std::string_view key) const { return m_object.at_key(key).is_null(); }

    template <typename T>
    std::optional<T> maybe(std::string_view key) const
    {
        const std::optional<JsonValue> json = find(key);
        return json ? std::optional(checked<T>(*json, key)) : std::nullopt;
    }

    template <typename T>
    T get(std::string_view key, T otherwise = {}) const
    {
        return maybe<T>(key).value_or(std::move(otherwise));
    }

    template <typename T>
    T need(std::string_view key) const
    {
        if (std::optional<T> value = maybe<T>(key))
            return std::move(*value);
        throw InputError(fmt::format("\"{}\" is missing", key));
    }

    /// Empty where it is absent.
    JsonValues items(std::string_view key) const
    {
        const std::optional<JsonValue> json = find(key);
        simdjson::dom::array array;
        if (!json)
            return {};
        if (json->get(array) != simdjson::SUCCESS)
            throw InputError(fmt::format("\"{}\" is not a list", key));
        JsonValues values;
        values.reserve(array.size());
        for (const JsonValue item : array)
            values.push_back(item);
        return values;
    }

    template <typename T>
    std::vector<T> list(std::string_view key) const
    {
        std::vector<T> values;
        for (const JsonValue item : items(key))
            values.push_back(checked<T>(item, key));
        return values;
    }

private:
    /// Most members that are asked for are absent, and this tells so without a search.
    static std::uint64_t bitOf(std::string_view key)
    {
        return key.empty()
                   ? 1
                   : std::uint64_t(1) << (key.size() * 5 + std::size_t(key.front()) * 3 + std::size_t(key.back())) % 64;
    }

    template <typename T>
    static T checked(JsonValue json, std::string_view key)
    {
        const auto require = [&](bool holds, std::string_view what) {
            if (!holds)
                throw InputError(fmt::format("\"{}\" is not {}", key, what));
        };
        if constexpr (std::is_same_v<T, bool>) {
            require(json.is_bool(), "true or false");
            return json.get_bool().value_unsafe();
        } else if constexpr (std::is_integral_v<T>) {
            // Far above any real figure, and low enough that no sum or product of them wraps round.
            constexpr std::uint64_t largest = sizeof(T) == sizeof(int) ? largestCount : std::uint64_t(1) << 42;
            std::uint64_t number = 0;
            require(json.get(number) == simdjson::SUCCESS && number <= largest, "a whole number in its range");
            return T(number);
        } else {
            require(json.is_string(), "text");
            const std::string_view text = json.get_string().value_unsafe();
            std::optional<T> value;
            if constexpr (std::is_same_v<T, Arch>)
                value = Arch::parse(text);
            else if constexpr (std::is_enum_v<T>)
                value = valueFor<T>(text);
            else
                value.emplace(text);
            require(value.has_value(), std::is_enum_v<T> ? "a word that this release knows" : "an architecture");
            return std::move(*value);
        }
    }

    simdjson::dom::object m_object;
    std::uint64_t m_keys = 0;
};

} // namespace cuatlas
