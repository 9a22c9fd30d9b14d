#include "support/catch.h"

#include "core/diff/matching.h"
#include "core/model/symbols.h"
#include "core/present/diff_words.h"
#include "core/treemap/diff_map.h"

#include <fmt/core.h>

#include <random>

using namespace cuatlas;

namespace {

using Variables = std::vector<std::pair<std::string, Bytes>>;

Module moduleOf(const std::string& name, const Variables& variables, const std::vector<std::string>& kernels = {})
{
    std::vector<Allocation> known;
    for (const auto& [symbol, size] : variables)
        known.push_back(symbolAllocation(symbol, known.empty() ? 0 : known.back().end(), size));
    Module module{.name = name, .arch = Arch{80}};
    module.regions = {constantBank(module.arch, 3, known.empty() ? 0 : known.back().end(), known)};
    for (const std::string& symbol : kernels)
        module.kernels.push_back({.symbol = symbol, .registers = 16});
    return module;
}

Diff diffOfModules(std::vector<Module> before, std::vector<Module> after)
{
    return diffOf(std::make_shared<Snapshot>(Snapshot{std::move(before)}),
                  std::make_shared<Snapshot>(Snapshot{std::move(after)}));
}

std::string rowsOf(const Diff& diff, const std::string& title)
{
    std::string text;
    for (const DiffTable& table : tablesOf(diff))
        for (const DiffRow& row : table.rows)
            if (table.title == title)
                text += fmt::format("{} {} {};", row.subject(), changeLabel(row.change), row.growthText());
    return text;
}

} // namespace

TEST_CASE("names that nvcc makes up from the path and the contents are stable")
{
    // From nvcc 13.0, for one file in two folders, once with -rdc.
    const auto [one, other] = GENERATE(table<std::string, std::string>({
        {"stat", "__nv_static_25__2f4a86bb_4_k_cu_5a64d06c_stat"},
        {"_ZN34_INTERNAL_5fde53de_4_k_cu__Z3pubPf2ns2sgE", "_ZN34_INTERNAL_2f4a86bb_4_k_cu_5a64d06c2ns2sgE"},
        {"_ZN36_GLOBAL__N__5fde53de_4_k_cu__Z3pubPf5anonKEPf", "_ZN36_GLOBAL__N__2f4a86bb_4_k_cu_5a64d06c5anonKEPf"},
        {"$_Z3pubPf$_ZN34_INTERNAL_5fde53de_4_k_cu__Z3pubPf6helperEf",
         "$_Z3pubPf$_ZN34_INTERNAL_2f4a86bb_4_k_cu_5a64d06c6helperEf"},
        {"_ZN3cub17CUB_200200_800_NS11EmptyKernelIvEEvv", "_ZN3cub21CUB_200200_800_900_NS11EmptyKernelIvEEvv"},
    }));
    CHECK(stableName(one) == stableName(other));
    CHECK(stableName("lut1") != stableName("lut2"));
}

TEST_CASE("a diff starts with the headroom, and says what grew, shrank, came and went")
{
    const Diff diff = diffOfModules({moduleOf("old.o", {{"a", 60000}, {"b", 400}, {"c", 16}, {"same", 4}})},
                                    {moduleOf("new.o", {{"same", 4}, {"a", 65000}, {"b", 100}, {"d", 1000}})});
    CHECK(summaryOf(diff).headline ==
          "No longer fits. Headroom fell by 5,684 bytes: 568 bytes over the limit of 65,536");
    CHECK(rowsOf(diff, "Variables") == "a grew +5,000;d came +1,000;b shrank −300;c went −16;");
    CHECK(summaryOf(diffOf(diff.after, diff.before)).headline.starts_with("Fits again. Headroom rose by 5,684 bytes"));
    CHECK(summaryOf(diffOf(diff.after, diff.after)).headline.starts_with("No difference"));
}

TEST_CASE("a library's modules are matched by what they hold when a new one shifts their numbers")
{
    const Diff diff =
        diffOfModules({moduleOf("lib.so.1 #1", {{"a", 8}}, {"f"}), moduleOf("lib.so.1 #2", {{"b", 8}}, {"g", "h"})},
                      {moduleOf("lib.so.1 #1", {}, {"first"}), moduleOf("lib.so.1 #2", {{"a", 8}}, {"f"}),
                       moduleOf("lib.so.1 #3", {{"b", 12}}, {"g", "h", "i"})});
    CHECK(rowsOf(diff, "Modules") == "lib.so.1 #1 came ;");
    CHECK(rowsOf(diff, "Variables") == "b grew +4;");
    CHECK(rowsOf(diff, "Kernels") == "first came ;i came ;");
}

TEST_CASE("a kernel that gains a parameter is the same kernel")
{
    Module after = moduleOf("app", {}, {"_Z4blurPfi"});
    after.kernels[0].registers = 20;
    CHECK(rowsOf(diffOfModules({moduleOf("app", {}, {"_Z4blurPf"})}, {after}), "Kernels") == "registers grew +4;");
}

TEST_CASE("a template's one instance is followed to its new arguments, and one of several is not")
{
    Module after = moduleOf("app", {}, {"_Z4tileILi512EEvPf"});
    after.kernels[0].registers = 20;
    const Diff diff = diffOfModules({moduleOf("app", {}, {"_Z4tileILi256EEvPf"})}, {after});
    CHECK(rowsOf(diff, "Kernels") == "registers grew +4;");
    CHECK_THAT(summaryOf(diff).notes.at(0), mentions("tile<512> is compared with tile<256>"));
    CHECK_THAT(
        rowsOf(diffOfModules({moduleOf("app", {}, {"_Z4tileILi64EEvPf", "_Z4tileILi256EEvPf"})}, {after}), "Kernels"),
        mentions("tile<512> came") && mentions("tile<64> went"));
}

TEST_CASE("a diff's headline names a new kernel that is nearly full, and new recursion")
{
    Module after = moduleOf("app", {{"lut", 20}}, {"blur", "walk"});
    after.kernels[0].regions = {sharedMemory(48000, 0, 49152)};
    after.kernels[1].stackUnbounded = true;
    CHECK(summaryOf(diffOfModules({moduleOf("app", {{"lut", 16}}, {"walk"})}, {after})).headline ==
          "A new kernel: 1,152 of 49,152 bytes free. The stack of walk is now unbounded");
}

TEST_CASE("what a log does not know has neither gone nor become 0")
{
    const Module log{
        .name = "build.log", .basis = Basis::Log, .partial = true, .regions = {constantBank({}, 3, 65792)}};
    Module built = moduleOf("app", {{"lut", 65000}}, {"blur"});
    built.regions.push_back(globalMemory(Role::Zeroed, 512));
    const Diff diff = diffOfModules({built}, {log});
    CHECK(rowsOf(diff, "Banks and memory") == "Bank 3: __constant__ variables grew +792;");
    CHECK(rowsOf(diff, "Variables") == "bytes that only one side names grew +792;");
    CHECK(rowsOf(diff, "Kernels").empty());
    CHECK(diff.uncompared == 2);
}

TEST_CASE("the changes of a bank add up to its growth, in the lists and in the treemap")
{
    std::mt19937 random(GENERATE(range(0, 30)));
    const auto randomModule = [&] {
        Variables variables;
        for (int index = 0; index < 20; ++index)
            variables.emplace_back(random() % 4 == 0 ? fmt::format("$str${}", index)
                                                     : fmt::format("v{}", random() % 25),
                                   1 + random() % 3);
        return moduleOf("app", variables);
    };
    const Diff diff = diffOfModules({randomModule()}, {randomModule()});
    const auto growth =
        std::int64_t(diff.after->modules[0].userBank()->used - diff.before->modules[0].userBank()->used);
    std::int64_t net = 0;
    Bytes moved = 0;
    for (const ItemDiff& item : diff.modules.at(0).regions.at(0).items) {
        net += *item.size.growth();
        moved += Bytes(std::abs(*item.size.growth()));
    }
    CHECK(net == growth);
    const DiffTree map = diffTreeOf(diff, {});
    CHECK(map.marks[Tree::root].growth == growth);
    CHECK(map.tree[Tree::root].size == moved);
}
