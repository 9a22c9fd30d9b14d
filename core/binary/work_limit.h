#pragma once

#include "core/base/input_error.h"
#include "core/model/arch.h"

namespace cuatlas {

/// Keeps the work on some bytes in proportion to their number. Tables that point at the same bytes over and over
/// could otherwise make a small file take hours, or all memory.
class WorkLimit {
public:
    explicit WorkLimit(Bytes inputSize) : m_left((Bytes(4) << 20) + 16 * inputSize) {}

    void spend(Bytes bytes)
    {
        if (bytes > m_left)
            throw InputError("damaged: its tables point at the same bytes over and over");
        m_left -= bytes;
    }

private:
    Bytes m_left;
};

} // namespace cuatlas
