#pragma once

#include "app/program.h"
#include "support/catch.h"
#include "support/files.h"

#include <nlohmann/json.hpp>

#include <set>

namespace cuatlas::test {

using Json = nlohmann::json;
using Sizes = std::multiset<std::int64_t>;

/// A project in a folder of its own, and what a user does there.
class Sample {
public:
    /// From tests/fixtures/builds.
    explicit Sample(const std::string& name = {});

    std::string path(const std::string& name = {}) const;
    /// A file that starts with "#!" can be run.
    std::string write(const std::string& name, const std::string& contents) const;

    /// These run in the project, with `variables` set.
    Ran shell(const std::string& line) const;
    Ran cuatlas(const Words& arguments) const;
    Ran check(const Words& arguments = {"."}) const;
    Json report(const Words& arguments = {"."}) const;
    /// `cuatlas build` with a JSON report, which `built` then reads.
    Ran build(const Words& command) const;
    Json built() const;

    /// Where a recipe can try to write.
    std::string outside(const std::string& name) const { return m_folder.path(name); }

    Words variables;

private:
    Words withVariables(const Words& command) const;

    TempFolder m_folder;
};

/// A table of that many floats, and a kernel that reads it and is launched.
std::string tableSource(const std::string& name, const std::string& floats);

/// The user's constant bank of each module.
Sizes banksOf(const Json& report);
std::int64_t fullestBankOf(const Json& report);

/// The size in the error of ptxas or nvlink; 0 where there is none.
std::int64_t refusedSize(const Ran& build);

} // namespace cuatlas::test
