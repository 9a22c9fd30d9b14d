#pragma once

#include "core/base/input_error.h"
#include "core/base/limits.h"
#include "core/model/probe.h"
#include "core/model/snapshot.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <utility>

// The parts of the saved report's reader. All throw InputError, with a phrase that follows "damaged: ".

namespace cuatlas {

/// The members of one JSON object, each checked for its type and range. Null counts as absent.
class Fields {
public:
    explicit Fields(const nlohmann::json& json) : m_json(json)
    {
        if (!json.is_object())
            throw InputError(fmt::format("{} stands where an object belongs", json.type_name()));
    }

    const nlohmann::json* find(std::string_view key) const
    {
        const auto found = m_json.find(key);
        return found == m_json.end() || found->is_null() ? nullptr : &*found;
    }

    template <typename T>
    std::optional<T> maybe(std::string_view key) const
    {
        const nlohmann::json* json = find(key);
        return json != nullptr ? std::optional(checked<T>(*json, key)) : std::nullopt;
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
    const nlohmann::json::array_t& items(std::string_view key) const
    {
        static const nlohmann::json::array_t none;
        const nlohmann::json* json = find(key);
        if (json != nullptr && !json->is_array())
            throw InputError(fmt::format("\"{}\" is not a list", key));
        return json != nullptr ? json->get_ref<const nlohmann::json::array_t&>() : none;
    }

    template <typename T>
    std::vector<T> list(std::string_view key) const
    {
        std::vector<T> values;
        for (const nlohmann::json& item : items(key))
            values.push_back(checked<T>(item, key));
        return values;
    }

private:
    template <typename T>
    static T checked(const nlohmann::json& json, std::string_view key)
    {
        const auto require = [&](bool holds, std::string_view what) {
            if (!holds)
                throw InputError(fmt::format("\"{}\" is not {}", key, what));
        };
        if constexpr (std::is_same_v<T, bool>) {
            require(json.is_boolean(), "true or false");
        } else if constexpr (std::is_integral_v<T>) {
            // Far above any real figure, and low enough that no sum or product of them wraps round.
            constexpr std::uint64_t largest = sizeof(T) == sizeof(int) ? largestCount : std::uint64_t(1) << 42;
            require(json.is_number_unsigned() && json.get<std::uint64_t>() <= largest, "a whole number in its range");
        } else {
            require(json.is_string(), "text");
        }
        if constexpr (std::is_same_v<T, Arch>) {
            const std::optional<Arch> arch = Arch::parse(json.get_ref<const std::string&>());
            require(arch.has_value(), "an architecture");
            return *arch;
        } else {
            T value = json.get<T>();
            // An unknown word is read as the first of its list.
            if constexpr (std::is_enum_v<T>)
                require(nlohmann::json(value) == json, "a word that this release knows");
            return value;
        }
    }

    const nlohmann::json& m_json;
};

Module moduleFrom(const Fields& fields);

/// `findings` are the report's own.
std::shared_ptr<const AppliedProbe> probeFrom(const Fields& fields, const std::vector<Module>& modules,
                                              const nlohmann::json::array_t& findings, const std::string& storedIn);

} // namespace cuatlas
