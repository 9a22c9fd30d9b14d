#pragma once

#include "core/base/input_error.h"
#include "core/base/limits.h"

#include <bit>
#include <cstring>

namespace cuatlas {

static_assert(std::endian::native == std::endian::little, "CUDA's formats are read in place, as little-endian");

inline void requireWithin(Bytes offset, Bytes length, Bytes size)
{
    if (offset > size || length > size - offset)
        throw InputError("truncated or damaged: it points past its own end");
}

/// Bounds-checked reads of untrusted bytes, which the caller keeps alive.
class ByteView {
public:
    ByteView() = default;
    explicit ByteView(std::string_view bytes) : m_bytes(bytes) {}

    Bytes size() const { return m_bytes.size(); }

    std::string_view read(Bytes offset, Bytes length) const
    {
        requireWithin(offset, length, size());
        return m_bytes.substr(offset, length);
    }

    template <typename T>
    T at(Bytes offset) const
    {
        T value;
        std::memcpy(&value, read(offset, sizeof value).data(), sizeof value);
        return value;
    }

    /// Up to the next NUL, or the end.
    std::string_view name(Bytes offset) const
    {
        requireWithin(offset, 0, size());
        const std::string_view rest = m_bytes.substr(offset);
        const std::string_view found = rest.substr(0, rest.find('\0'));
        requireAtMost(found.size(), longestName, "bytes in a name");
        return found;
    }

private:
    std::string_view m_bytes;
};

} // namespace cuatlas
