#pragma once

#include <stdexcept>

namespace cuatlas {

/// Why there is no probe, or no part of one. The message is whole sentences for the user.
class ProbeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace cuatlas
