#include "support/catch.h"

#include "fuzz/targets.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <filesystem>
#include <random>
#include <set>

using namespace cuatlas::test;

namespace {

std::vector<std::string> seedsOf(std::string_view target)
{
    const std::filesystem::directory_iterator folder(CUATLAS_SOURCE_DIR "/tests/fuzz/seeds/" + std::string(target));
    std::vector<std::string> seeds;
    for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(folder), end(folder)))
        seeds.push_back(contentsOf(path));
    return seeds;
}

void mutate(std::string& bytes, std::mt19937& random)
{
    const std::size_t at = random() % bytes.size();
    const std::size_t length = std::min<std::size_t>(1 + random() % 8, bytes.size() - at);
    switch (random() % 8) {
    case 0:
        bytes.resize(at + 1);
        break;
    case 1:
        bytes.insert(at, bytes.substr(random() % bytes.size(), 4 * length));
        break;
    case 2:
    case 3:
        bytes.replace(at, length, length,
                      "\0\xFF\x7F"
                      "9"[random() % 4]);
        break;
    default:
        bytes[at] = char(bytes[at] ^ 1 << random() % 8);
    }
}

} // namespace

TEST_CASE("every parser gives a whole map or a message for a damaged input")
{
    const NoToolkit none;
    const FuzzTarget target = GENERATE(from_range(fuzzTargets()));
    const std::vector<std::string> seeds = seedsOf(target.name);
    std::mt19937 random(7);
    int accepted = 0;
    for (std::size_t round = 0; round < 300; ++round) {
        std::string bytes = seeds.at(round % seeds.size());
        for (std::size_t count = 1 + random() % 6; count > 0; --count)
            mutate(bytes, random);
        CAPTURE(target.name, round);
        REQUIRE_NOTHROW(accepted += int(target.run(bytes)));
    }
    // Else the damage never got past the first check.
    CAPTURE(target.name);
    CHECK(accepted > 0);
}
