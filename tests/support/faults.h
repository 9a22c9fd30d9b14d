#pragma once

#include "support/files.h"

#include <functional>
#include <vector>

namespace cuatlas::test {

/// A toolkit whose nvcc is the real one, but for a fault.
class FaultyToolkit {
public:
    /// Until `mend`, a call that has `argument` runs the shell command `fault` first.
    explicit FaultyToolkit(const std::string& fault, const std::string& argument = "-cubin");

    std::string folder() const { return m_folder.path(); }
    void mend() const;
    /// The names of the living processes that a faulty call has started, itself included.
    std::vector<std::string> processes() const;
    bool runs(const std::string& name) const;

private:
    TempFolder m_folder;
};

/// Asks again and again, for far longer than it should take. For what gives no signal, such as another process's state.
[[nodiscard]] bool comesTrue(const std::function<bool()>& condition);

} // namespace cuatlas::test
