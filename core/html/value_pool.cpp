#include "core/html/value_pool.h"

#include "core/base/parallel.h"
#include "core/base/stoppable.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <sstream>

namespace cuatlas {
namespace {

std::span<const ValuePool::Value> valuesIn(std::string_view bytes)
{
    return {reinterpret_cast<const ValuePool::Value*>(bytes.data()), bytes.size() / sizeof(ValuePool::Value)};
}

} // namespace

ValuePool::Value ValuePool::number(std::uint64_t value)
{
    return Value(std::min<std::uint64_t>(value, std::numeric_limits<Value>::max()));
}

ValuePool::Value ValuePool::text(std::string_view text)
{
    return shared({Kind::Text, text});
}

std::optional<ValuePool::Value> ValuePool::textUnless(std::string_view text, std::string_view implied)
{
    return text == implied ? std::nullopt : std::optional(this->text(text));
}

ValuePool::Value ValuePool::list(const std::vector<Value>& values)
{
    return shared(Kind::List, values);
}

ValuePool::Value ValuePool::object(std::span<const Field> fields)
{
    throwIfStopped(m_stop);
    m_scratch.clear();
    for (const auto& [key, value] : fields) {
        if (!value)
            continue;
        m_scratch.push_back(numberOfKey(key));
        m_scratch.push_back(*value);
    }
    return shared(Kind::Object, m_scratch);
}

std::vector<ValuePool::Value> ValuePool::take(const ValuePool& other, std::vector<Value> values)
{
    std::vector<Value> keys(other.m_keys.size());
    std::ranges::transform(other.m_keys, keys.begin(), [&](const char* key) { return numberOfKey(key); });
    std::vector<Value> own;
    own.reserve(other.m_entries.size());
    const auto translate = [&](Value& value) { value = value < 0 ? own[std::size_t(~value)] : value; };
    // An entry refers only to those before it.
    for (const Entry& entry : other.m_entries) {
        if (entry.kind == Kind::Text) {
            own.push_back(shared(entry));
            continue;
        }
        const std::span<const Value> held = valuesIn(entry.bytes);
        m_scratch.assign(held.begin(), held.end());
        std::ranges::for_each(m_scratch, translate);
        for (std::size_t at = 0; entry.kind == Kind::Object && at < held.size(); at += 2)
            m_scratch[at] = keys[std::size_t(held[at])];
        own.push_back(shared(entry.kind, m_scratch));
    }
    std::ranges::for_each(values, translate);
    return values;
}

std::string ValuePool::finish(Value root) const
{
    constexpr std::size_t entriesAtATime = 4096;
    // About as much as the JSON takes, which spares copying it as it grows.
    std::string room;
    room.reserve(std::transform_reduce(m_entries.begin(), m_entries.end(), std::size_t(0), std::plus(),
                                       [](const Entry& entry) { return entry.bytes.size() * 3 / 2; }));
    std::ostringstream json(std::move(room));
    json << '[';
    writeInParallel(json, (m_entries.size() + entriesAtATime - 1) / entriesAtATime, [&](std::size_t part) {
        std::string text;
        for (std::size_t at = part * entriesAtATime; at < std::min(m_entries.size(), (part + 1) * entriesAtATime); ++at)
            appendEntry(text, m_entries[at]);
        return text;
    });
    json << fmt::format("[{}]]", root);
    return std::move(json).str();
}

void ValuePool::appendEntry(std::string& json, const Entry& entry) const
{
    if (entry.kind == Kind::Text) {
        // A symbol or a path can hold any bytes.
        json.append(nlohmann::json(entry.bytes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) += ',';
        return;
    }
    const std::span<const Value> values = valuesIn(entry.bytes);
    json += entry.kind == Kind::List ? '[' : '{';
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (at > 0)
            json += ',';
        if (entry.kind == Kind::Object)
            json.append("\"").append(m_keys[std::size_t(values[at++])]).append("\":");
        const fmt::format_int digits(values[at]);
        json.append(digits.data(), digits.size());
    }
    json += entry.kind == Kind::List ? "]," : "},";
}

ValuePool::Value ValuePool::shared(Entry entry)
{
    if (const Value known = m_values.value(entry); known != 0)
        return known;
    auto* const kept = static_cast<char*>(m_bytes.allocate(entry.bytes.size() + 1, alignof(Value)));
    std::ranges::copy(entry.bytes, kept);
    entry.bytes = {kept, entry.bytes.size()};
    const Value added = ~std::ssize(m_entries);
    m_entries.push_back(entry);
    m_values.insert(entry, added);
    return added;
}

ValuePool::Value ValuePool::shared(Kind kind, std::span<const Value> values)
{
    return shared({kind, {reinterpret_cast<const char*>(values.data()), values.size_bytes()}});
}

ValuePool::Value ValuePool::numberOfKey(const char* key)
{
    if (const auto known = m_numbersOfKeys.constFind(key); known != m_numbersOfKeys.cend())
        return *known;
    // Equal literals need not have one address.
    const Value number = std::ranges::find(m_keys, std::string_view(key)) - m_keys.begin();
    if (number == std::ssize(m_keys))
        m_keys.push_back(key);
    return m_numbersOfKeys[key] = number;
}

} // namespace cuatlas
