#pragma once

#include <new>
#include <stdexcept>

namespace cuatlas {

/// An input cannot be read. The message gives the cause; whoever catches it adds the input's name.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class ChangedWhileRead : public InputError {
public:
    ChangedWhileRead() : InputError("it changed while it was being read") {}
};

/// For the user, to whom "std::bad_alloc" says nothing.
inline const char* causeOf(const std::exception& error)
{
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory" : error.what();
}

} // namespace cuatlas
