#pragma once

#include <QHash>

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace cuatlas {

/// JSON in which equal values are written once: a library repeats most of its kernels' names and layouts. It is one
/// array of strings, lists and objects. Inside those, a negative number n stands for the array's entry ~n.
/// resources/html/script/data.js reads it.
class ValuePool {
public:
    /// A number that is not negative, or an entry of the pool.
    using Value = std::int64_t;
    /// One that is empty is left out.
    using Field = std::pair<std::string_view, std::optional<Value>>;

    /// Once a stop is requested, the next object throws ExportStopped.
    explicit ValuePool(std::stop_token stop = {}) : m_stop(std::move(stop)) {}

    static Value number(std::uint64_t value);
    static std::optional<Value> flag(bool value) { return value ? std::optional<Value>(1) : std::nullopt; }

    Value text(std::string_view text);
    std::optional<Value> textUnless(std::string_view text, std::string_view implied);
    Value list(const std::vector<Value>& values);
    Value object(std::initializer_list<Field> fields);

    template <typename Items, typename Convert>
    Value list(const Items& items, Convert convert)
    {
        std::vector<Value> values;
        values.reserve(std::size(items));
        for (const auto& item : items)
            values.push_back(convert(item));
        return list(values);
    }

    template <typename Texts>
    Value texts(const Texts& items)
    {
        return list(items, [&](std::string_view item) { return text(item); });
    }

    /// The array. Its last entry is a list that holds `root`.
    std::string finish(Value root);

private:
    Value append(const std::string& json);
    Value shared(const std::string& json);

    std::stop_token m_stop;
    std::string m_json = "[";
    Value m_count = 0;
    /// Flat tables, since they can have a million entries.
    QHash<QByteArray, Value> m_texts;
    QHash<QByteArray, Value> m_others;
};

} // namespace cuatlas
