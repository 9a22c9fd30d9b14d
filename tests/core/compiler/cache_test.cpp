#include "support/catch.h"

#include "core/compiler/cache.h"
#include "core/compiler/file_hashes.h"
#include "core/system/process.h"
#include "support/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

using namespace cuatlas;
using namespace cuatlas::test;
namespace fs = std::filesystem;

namespace {

/// The cache distrusts a file that changed within a timer tick of the analysis.
void storeSettled(const std::string& key, const StepResult& result)
{
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    Cache().store(key, result);
}

std::uintmax_t cacheSize()
{
    std::uintmax_t total = 0;
    for (const auto& entry : fs::directory_iterator(Cache::folder() + "/results"))
        total += entry.file_size();
    return total;
}

} // namespace

TEST_CASE("a cached result goes by its dependencies' contents")
{
    const TempFolder folder;
    const std::string header = folder.write("a.h", "one");
    storeSettled("contents", {.files = {{"out", std::string("\0\xFF", 2)}}, .dependencies = {header}});
    CHECK(Cache().find("contents")->file("out") == std::string("\0\xFF", 2));
    folder.write("a.h", "two");
    CHECK_FALSE(Cache().find("contents"));
    folder.write("a.h", "one");
    CHECK(Cache().find("contents"));
}

TEST_CASE("a result is not cached when its source was saved while it was being made")
{
    const TempFolder folder;
    Cache running;
    running.store("race", {.files = {{"out", "old"}}, .dependencies = {folder.write("a.h", "new")}});
    CHECK_FALSE(Cache().find("race"));
}

TEST_CASE("a damaged cache entry is a miss")
{
    storeSettled("damage", {.files = {{"out", "a result of some length"}}});
    REQUIRE(Cache().find("damage"));
    for (const auto& entry : fs::directory_iterator(Cache::folder() + "/results")) {
        std::string bytes = contentsOf(entry.path());
        bytes[bytes.size() - 8] ^= 1;
        writeFile(entry.path(), bytes);
    }
    CHECK_FALSE(Cache().find("damage"));
}

TEST_CASE("the cache stays within its size, and keeps what is newest")
{
    setenv("CUATLAS_CACHE_MIB", "1", 1);
    std::mt19937 random(3);
    for (int index = 0; index < 6; ++index) {
        std::string noise(400'000, '\0');
        std::ranges::generate(noise, [&] { return char(random()); });
        storeSettled("large" + std::to_string(index), {.files = {{"out", noise}}});
    }
    unsetenv("CUATLAS_CACHE_MIB");
    CHECK(cacheSize() <= 1024 * 1024);
    CHECK(Cache().find("large5"));
    CHECK_FALSE(Cache().find("large0"));
}

TEST_CASE("a process that hangs is ended with its children")
{
    const ProcessResult result =
        runProcess({.arguments = {"sh", "-c", "sleep 600 & echo $!; wait"}, .timeout = std::chrono::milliseconds(500)});
    CHECK(result.end == ProcessResult::End::TimedOut);
    // It may linger as a zombie until its new parent collects it.
    const std::string status =
        runProcess({.arguments = {"cat", "/proc/" + std::to_string(std::stoi(result.output)) + "/status"}}).output;
    CHECK_THAT(status, !mentions("(sleeping)"));
    CHECK(runProcess({.arguments = {"no-such-program"}}).end == ProcessResult::End::NotStarted);
}

TEST_CASE("a hash that is remembered ends with an edit of the same size and date, or a link to another file")
{
    const TempFolder folder;
    const std::string first = folder.write("first.h", "one");
    const std::string link = folder.path("link.h");
    fs::create_symlink(first, link);
    folder.write("second.h", "two");
    // Only that of a file which has stood for a while is remembered.
    std::this_thread::sleep_for(std::chrono::milliseconds(3100));
    const std::string ofFirst = hashOfFile(first);
    const std::string ofLink = hashOfFile(link);
    CHECK(hashOfFile(first) == ofFirst);

    fs::remove(link);
    fs::create_symlink(folder.path("second.h"), link);
    CHECK(hashOfFile(link) != ofLink);

    const auto date = fs::last_write_time(first);
    std::ofstream(first) << "six";
    fs::last_write_time(first, date);
    CHECK(hashOfFile(first) != ofFirst);
}
