#include "support/catch.h"

#include "core/budget/check.h"

using namespace cuatlas;

namespace {

Rule ruleOf(const std::string& line)
{
    return parseBudgetFile(line).budgets.at(0).rules.at(0);
}

Snapshot withKernels(const std::vector<std::pair<std::string, int>>& registers)
{
    Module module{.name = "app", .arch = Arch{90}, .regions = {constantBank(Arch{90}, 3, 0)}};
    for (const auto& [symbol, count] : registers)
        module.kernels.push_back({.symbol = symbol, .registers = count, .regions = {sharedMemory(5120, 1024, 49152)}});
    return {.modules = {module}};
}

} // namespace

TEST_CASE("sizes are read as people write them")
{
    const auto [text, bytes] = GENERATE(table<std::string, Bytes>({{"4096", 4096},
                                                                   {"4_096", 4096},
                                                                   {"0x1000", 4096},
                                                                   {"'0x1000'", 4096},
                                                                   {"'4,096 bytes'", 4096},
                                                                   {"'4 KiB'", 4096},
                                                                   {"'4KB'", 4096},
                                                                   {"'4k'", 4096},
                                                                   {"'1.5 kib'", 1536},
                                                                   {"'2 MB'", 2097152},
                                                                   {"'1GiB'", 1073741824}}));
    CHECK(ruleOf("max_global = " + text).amount == bytes);
}

TEST_CASE("what could be misread as a size is refused")
{
    const std::string line = GENERATE("max_shared = -1", "max_shared = 4.5", "max_shared = true", "max_shared = ''",
                                      "max_shared = '1,5 KiB'", "max_shared = '4.096'", "max_shared = '4 kbit'",
                                      "max_shared = '101%'", "max_shared = '99999999999999999999 GiB'",
                                      "max_stack = '50%'", "max_registers = '4 KiB'", "max_shared = [4]");
    CHECK_THROWS_WITH(parseBudgetFile("\n" + line),
                      mentions("cuatlas.toml:2: error: " + line.substr(0, line.find(' '))));
}

TEST_CASE("every mistake of a budget file is listed, in order")
{
    CHECK_THROWS_WITH(parseBudgetFile("[[budget]]\nkernel = 'a'\nmin_headroom = 1\n[[budget]]\narch = 'ampere'\n"
                                      "baseline = 'x'\n[[budget]]\nkernel = 'b'\n"),
                      mentions(":3: error: min_headroom is about a whole module") &&
                          mentions("\ncuatlas.toml:5: error: write an architecture") &&
                          mentions(":6: error: \"baseline\" belongs at the top") &&
                          mentions(":7: error: this budget sets no bound"));
    CHECK_THROWS_WITH(parseBudgetFile("format = 2\nnew_key = 1"), mentions("of format 1"));
}

TEST_CASE("a budget file past the limits on size and nesting is refused")
{
    std::string dotted = "a";
    while (dotted.size() < 100'000)
        dotted += ".a";
    CHECK_THROWS_WITH(parseBudgetFile(dotted + " = 1"), mentions("dots"));
    CHECK_THROWS_WITH(parseBudgetFile("a = " + std::string(5000, '[')), mentions("depth"));
    CHECK_THROWS_WITH(parseBudgetFile(std::string(largestBudgetFile + 1, '\n')), mentions("256 KiB"));
}

TEST_CASE("a kernel answers to its name with or without its namespace and its template arguments")
{
    const Snapshot snapshot = withKernels({{"_ZN4heat4blurILi3EEEvPf", 40}, {"_Z7blurredPf", 20}});
    const std::string pattern = GENERATE("blur", "heat::blur", "blur<3>", "heat::*", "*<?>", "_ZN4heat*", "!blurred");
    const CheckResult result = check(snapshot, {}, parseBudgetFile("max_registers = 8\nkernel = '" + pattern + "'"));
    REQUIRE(result.diagnostics.size() == 1);
    CHECK(result.diagnostics[0].message == "heat::blur<3> in app (sm_90) uses 40 registers, 32 over its budget of 8");
}

TEST_CASE("the driver's reserved bytes count on the gauge, and not against the budget")
{
    const Snapshot snapshot = withKernels({{"a", 8}});
    const CheckResult result =
        check(snapshot, {}, parseBudgetFile("max_shared = '50%'\n[[budget]]\nmax_shared = 4096"));
    CHECK(result.outcome == Outcome::Within);
    CHECK(result.markOf(gaugesAt(snapshot, {0, 0}).front())->most == 5120);
}

TEST_CASE("a new kernel has not grown, and many that have are counted")
{
    const auto baseline = std::make_shared<Snapshot>(withKernels({{"a", 10}, {"b", 10}, {"c", 10}}));
    const CheckResult result =
        check(withKernels({{"new", 99}, {"a", 12}, {"b", 13}, {"c", 14}}), {},
              parseBudgetFile("max_registers_growth = 2"), {.baseline = baseline, .mostListed = 1});
    REQUIRE(result.diagnostics.size() == 2);
    CHECK(result.diagnostics[0].message ==
          "c in app (sm_90) grew by 4 registers, from 10 to 14, and its budget allows 2");
    CHECK(result.diagnostics[1].message.starts_with("1 more"));
}
