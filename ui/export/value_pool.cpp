#include "ui/export/value_pool.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cuatlas {

ValuePool::Value ValuePool::number(std::uint64_t value)
{
    return Value(std::min<std::uint64_t>(value, std::numeric_limits<Value>::max()));
}

ValuePool::Value ValuePool::text(std::string_view text)
{
    const auto [entry, isNew] = m_texts.try_emplace(std::string(text));
    // A symbol or a path can hold any bytes.
    if (isNew)
        entry->second = append(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return entry->second;
}

std::optional<ValuePool::Value> ValuePool::textUnless(std::string_view text, std::string_view implied)
{
    return text == implied ? std::nullopt : std::optional(this->text(text));
}

ValuePool::Value ValuePool::list(const std::vector<Value>& values)
{
    std::string json = "[";
    for (const Value value : values)
        json.append(json.size() > 1 ? "," : "").append(fmt::format_int(value).c_str());
    return shared(json + "]");
}

ValuePool::Value ValuePool::object(std::initializer_list<Field> fields)
{
    std::string json = "{";
    for (const auto& [key, value] : fields)
        if (value)
            json.append(json.size() > 1 ? ",\"" : "\"")
                .append(key)
                .append("\":")
                .append(fmt::format_int(*value).c_str());
    return shared(json + "}");
}

std::string ValuePool::finish(Value root)
{
    m_json += fmt::format("[{}]]", root);
    return std::move(m_json);
}

ValuePool::Value ValuePool::append(const std::string& json)
{
    m_json.append(json).append(",");
    return ~m_count++;
}

ValuePool::Value ValuePool::shared(std::string json)
{
    const auto [entry, isNew] = m_others.try_emplace(std::move(json));
    if (isNew)
        entry->second = append(entry->first);
    return entry->second;
}

} // namespace cuatlas
