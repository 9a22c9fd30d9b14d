#include "support/catch.h"

#include "core/analysis/findings/findings.h"
#include "core/base/text.h"
#include "core/model/gpu_support.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace cuatlas;

namespace {

/// Of images as nvcc spells them: "sm_80 compute_80".
CodeObject objectWith(std::string_view targets, CodeObject::Use use = CodeObject::Use::Loaded, Bytes each = 100)
{
    CodeObject object{.name = std::string(targets), .use = use};
    for (const std::string_view target : split(targets, " "))
        object.images.push_back({target.starts_with("sm_") ? CodeImage::Kind::Cubin : CodeImage::Kind::Ptx,
                                 *Arch::parse(target), each, each});
    return object;
}

std::string takenBy(int gpu, std::vector<CodeObject> objects)
{
    const Fatbins file{.objects = std::move(objects)};
    return fmt::format("{}", fmt::join(supportOf({&file, 1}, {gpu}).targets, " "));
}

} // namespace

// What cudaFuncGetAttributes gave on an H200 with driver 580, for a program built each way.
TEST_CASE("an sm_90 GPU takes what its driver takes")
{
    const auto [built, taken] = GENERATE(table<std::string, std::string>({{"sm_75", ""},
                                                                          {"sm_89", ""},
                                                                          {"sm_75 compute_75", "compute_75"},
                                                                          {"sm_90a", "sm_90a"},
                                                                          {"compute_90a", "compute_90a"},
                                                                          {"compute_75 compute_86", "compute_86"},
                                                                          {"sm_90 compute_86", "sm_90"},
                                                                          {"sm_100f", ""},
                                                                          {"compute_100", ""}}));
    CHECK(takenBy(90, {objectWith(built)}) == taken);

    using Use = CodeObject::Use;
    const CodeObject link = objectWith("sm_75", Use::DeviceLink);
    CHECK(takenBy(90, {link, objectWith("sm_75 compute_75", Use::WentIntoLink)}) == "compute_75");
    CHECK(takenBy(90, {link, objectWith("sm_75", Use::WentIntoLink)}).empty());
}

// By the Programming Guide's rules of compatibility.
TEST_CASE("a suffix narrows code to a chip or a family, and a Tegra chip needs its own")
{
    const auto [built, gpu, runs] = GENERATE(table<std::string, int, bool>({{"compute_90a", 100, false},
                                                                            {"compute_90", 120, true},
                                                                            {"compute_100f", 103, true},
                                                                            {"compute_100f", 120, false},
                                                                            {"sm_103f", 100, false},
                                                                            {"sm_120f", 121, true},
                                                                            {"sm_100a", 103, false},
                                                                            {"sm_80", 89, true},
                                                                            {"sm_80", 87, false},
                                                                            {"compute_80", 87, true}}));
    CHECK(takenBy(gpu, {objectWith(built)}).empty() == !runs);
}

TEST_CASE("one object without code fails a program, and leaves a library that is split by GPU in doubt")
{
    Snapshot snapshot{.modules = {{.name = "app"}},
                      .fatbins = {{.file = "app", .objects = {objectWith("sm_75 sm_90"), objectWith("sm_75")}}}};
    CHECK(gpuVerdictOf(snapshot, {90}).failure.value().objects == std::vector<std::string>{"sm_75"});
    CHECK_FALSE(gpuVerdictOf(snapshot, {75}).failure);

    snapshot.fatbins[0].objects = {objectWith("sm_90a"), objectWith("sm_80")};
    CHECK_FALSE(gpuVerdictOf(snapshot, {90}).failure);
    CHECK_THAT(gpuVerdictOf(snapshot, {90}).doubt, mentions("1 of the 2 parts"));
    CHECK(gpuVerdictOf(snapshot, {120}).failure);
}

TEST_CASE("objects that together come near 2 GiB get a warning, and two libraries do not")
{
    const auto [each, isUnlinked, warnings] = GENERATE(table<Bytes, bool, std::size_t>(
        {{Bytes(768) << 20, true, 1}, {(Bytes(768) << 20) - 1, true, 0}, {Bytes(768) << 20, false, 0}}));
    const CodeObject object = objectWith("sm_80", CodeObject::Use::Loaded, each);
    const std::vector<Finding> findings =
        findingsOf({.modules = {{.name = "a"}}, .fatbins = {{"a", {object}, isUnlinked}, {"b", {object}, isUnlinked}}});
    REQUIRE(findings.size() == warnings);
    for (const Finding& finding : findings)
        CHECK_THAT(finding.message, mentions("1,610,612,736 bytes of device code, 75% of 2 GiB"));
}
