#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

// For tests tagged [toolkit]. They fail, and are never skipped, where what they need is missing.

namespace cuatlas::test {

struct TestToolkit {
    std::string folder;
    /// 122 is 12.2.
    int version = 0;

    std::string nvcc() const { return folder + "/bin/nvcc"; }
};

/// The one whose nvcc is on PATH.
const TestToolkit& defaultToolkit();
/// That one, and those in CUATLAS_TEST_TOOLKITS, which lists folders like PATH does.
const std::vector<TestToolkit>& allToolkits();

/// While it lives, the pipeline finds no CUDA Toolkit.
class NoToolkit {
public:
    NoToolkit();
    ~NoToolkit();
    NoToolkit(const NoToolkit&) = delete;
    NoToolkit& operator=(const NoToolkit&) = delete;

private:
    std::map<std::string, std::optional<std::string>> m_saved;
};

struct Ran {
    int status = 0;
    /// Standard output and standard error.
    std::string out;
    std::string err;
};

Ran run(const std::vector<std::string>& arguments, const std::string& directory = {}, const std::string& input = {});
/// Throws, with the output, where the command fails. Returns its standard output.
std::string mustRun(const std::vector<std::string>& arguments, const std::string& directory = {});

} // namespace cuatlas::test
