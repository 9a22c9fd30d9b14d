#include "core/html/value_pool.h"

#include "core/base/stoppable.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cuatlas {

ValuePool::Value ValuePool::number(std::uint64_t value)
{
    return Value(std::min<std::uint64_t>(value, std::numeric_limits<Value>::max()));
}

ValuePool::Value ValuePool::text(std::string_view text)
{
    if (const Value known = m_texts.value(QByteArray::fromRawData(text.data(), std::ssize(text))); known != 0)
        return known;
    // A symbol or a path can hold any bytes.
    const Value added = append(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    m_texts.insert(QByteArray(text.data(), std::ssize(text)), added);
    return added;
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
    throwIfStopped(m_stop);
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

ValuePool::Value ValuePool::shared(const std::string& json)
{
    Value& entry = m_others[QByteArray::fromStdString(json)];
    if (entry == 0)
        entry = append(json);
    return entry;
}

} // namespace cuatlas
