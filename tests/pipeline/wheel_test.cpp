#include "support/catch.h"

#include "mapping.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <filesystem>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

const std::string wheelName = "optics-1.0-py3-none-linux_x86_64.whl";

/// `members` gives each path in the wheel a fixture.
std::string wheelOf(const TempFolder& folder, const std::map<std::string, std::string>& members)
{
    for (const auto& [path, name] : members)
        folder.write("tree/optics/" + path, contentsOf(fixture("binaries/" + name)));
    std::filesystem::create_directory(folder.path("dist"));
    mustRun({"cmake", "-E", "tar", "cf", "../dist/" + wheelName, "--format=zip", "optics"}, folder.path("tree"));
    return folder.path("dist/" + wheelName);
}

} // namespace

TEST_CASE("a wheel opens as the binaries inside it, also in a folder")
{
    const TempFolder folder;
    const std::string wheel = wheelOf(folder, {{"lib/libcore é.so.1", "linked.so"},
                                               {"old/kernels.bin", "abi7.cubin"},
                                               {"new/kernels.bin", "abi8.cubin"},
                                               {"lib/static.a", "objects.a"},
                                               {"_host.so", "host-only.o"},
                                               {"__init__.py", "whole.so.txt"}});
    const SnapshotPtr snapshot = mapOf(GENERATE(true, false) ? wheel : folder.path("dist"));
    CHECK(unreadOf(*snapshot).empty());
    CHECK(snapshot->modules.size() == 5);
    // The figures of cuobjdump, in the fixtures' .txt files.
    CHECK(moduleIn(*snapshot, "libcore é.so.1").userBank()->used == 1736);
    CHECK(moduleIn(*snapshot, "optics/old/kernels.bin").userBank()->used == 1630);
    CHECK(moduleIn(*snapshot, "optics/new/kernels.bin").userBank()->used == 100);
    CHECK(moduleIn(*snapshot, "static.a(second.o)").input == wheel);

    const std::string cache = std::getenv("XDG_CACHE_HOME");
    CHECK(std::filesystem::is_empty(cache + "/cuatlas/scratch"));
    CHECK(std::ranges::count(snapshot->dependencies, wheel) == 1);
    CHECK(
        std::ranges::none_of(snapshot->dependencies, [&](const std::string& path) { return path.starts_with(cache); }));
}

TEST_CASE("a wheel that has no map says why")
{
    const TempFolder folder;
    const std::string plain = wheelOf(folder, {{"_host.so", "host-only.o"}});
    CHECK(unreadOf(*mapOf(plain)) == wheelName + ": no CUDA device code\n");

    const std::string wheel = wheelOf(folder, {{"core.so", "whole.so"}});
    CHECK_THAT(unreadOf(*mapOf(wheel, "sm_75")), mentions("no code for the architectures asked for"));

    std::string bytes = contentsOf(wheel);
    CHECK_THAT(unreadOf(*mapOf(folder.write("cut.whl", bytes.substr(0, bytes.size() / 2)))), mentions("truncated"));
    bytes[bytes.size() / 2] ^= 1;
    CHECK_THAT(unreadOf(*mapOf(folder.write("bad.whl", bytes))), mentions("core.so): damaged"));
}

TEST_CASE("a wheel inside a wheel is not opened")
{
    const TempFolder inner;
    const TempFolder outer;
    outer.write("tree/optics/inner.whl", contentsOf(wheelOf(inner, {{"core.so", "whole.so"}})));
    outer.write("tree/optics/disguised.so", contentsOf(outer.path("tree/optics/inner.whl")));
    const SnapshotPtr snapshot = mapOf(wheelOf(outer, {{"kernels.cubin", "abi8.cubin"}}));
    CHECK(snapshot->modules.size() == 1);
    CHECK_THAT(unreadOf(*snapshot), mentions("not opened; unzip it for optics/inner.whl"));
}

TEST_CASE("a member whose start is damaged is named, not taken for other data")
{
    const TempFolder folder;
    std::string bytes = contentsOf(CUATLAS_SOURCE_DIR "/tests/fuzz/seeds/wheel/small.whl");
    bytes.replace(bytes.find("\177ELF"), 64, 64, '\0');
    const SnapshotPtr snapshot = mapOf(folder.write("bad.whl", bytes));
    CHECK(snapshot->modules.size() == 1);
    CHECK_THAT(unreadOf(*snapshot), mentions("bad.whl(kernels.cubin): damaged"));
}

TEST_CASE("a wheel that is cut while it is unpacked is said to have changed")
{
    const TempFolder folder;
    const std::string wheel = wheelOf(folder, {{"a.so", "linked.so"}, {"b.so", "whole.so"}});
    const auto cut = [&](const Progress& progress) {
        if (progress.step.starts_with("Unpacking"))
            std::filesystem::resize_file(wheel, 1000);
    };
    const SnapshotPtr snapshot = analyze({.paths = {wheel}}, {.progress = cut});
    CHECK(snapshot->modules.empty());
    CHECK(unreadOf(*snapshot) == wheelName + ": it changed while it was being read\n");
}
