#include "support/catch.h"

#include "probe/stand_in/simulated_cache.h"
#include "support/files.h"

#include "core/device/cache_inference.h"
#include "core/device/cache_measurement.h"
#include "core/device/probe_file.h"

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

CacheShape shapeOf(const std::vector<SimulatedLevel>& levels, double noise = 0)
{
    SimulatedCache cache;
    cache.levels = levels;
    cache.noise = noise;
    return inferCache(measureCache(cache));
}

CacheShape recordedShape(const std::string& name)
{
    return *parseProbeFile(contentsOf(CUATLAS_SOURCE_DIR "/tests/probe/data/" + name)).devices.at(0).cache;
}

} // namespace

// The sizes and lines are those that the MT4G project publishes for Hopper.
TEST_CASE("curves recorded on a real card give its cache")
{
    const CacheShape shape = recordedShape(GENERATE("idle.json", "busy.json"));
    REQUIRE(shape.levels.size() == 2);
    CHECK(shape.levels[0].size == 2048U);
    CHECK(shape.levels[0].line == 64U);
    CHECK(shape.levels[0].ways == 4);
    CHECK(shape.levels[1].holdsAll);
    CHECK_FALSE(shape.levels[1].size);
    CHECK(shape.levels[1].line == 256U);
    CHECK_FALSE(shape.levels[1].ways);
    CHECK(shape.miss->cycles > 250);
    CHECK(shape.cyclesPerAddress == 11.0);
}

TEST_CASE("a card that another process was using is called busy")
{
    CHECK(recordedShape("busy.json").busy);
    CHECK_FALSE(recordedShape("idle.json").busy);
}

TEST_CASE("caches of other shapes are found as they are")
{
    const auto levels = GENERATE(values<std::vector<SimulatedLevel>>({
        {{2048, 64, 4, 30}, {32768, 256, 8, 100}},
        {{1024, 32, 1, 12}, {8192, 64, 4, 50}},
        {{4096, 128, 8, 40, Policy::Fifo}, {131072, 128, 8, 90}},
        {{3072, 64, 6, 25}, {24576, 256, 6, 70}},
        {{2048, 64, 32, 30}},
        {{8192, 16, 2, 20, Policy::Fifo}},
        {{1024, 64, 4, 20}, {4096, 128, 4, 60}, {131072, 512, 8, 180}},
    }));
    CAPTURE(levels[0].size, levels[0].line, levels[0].ways);
    const CacheShape shape = shapeOf(levels);

    REQUIRE(shape.levels.size() == levels.size());
    for (std::size_t i = 0; i < levels.size(); ++i) {
        CAPTURE(i);
        CHECK(shape.levels[i].holdsAll == (levels[i].size > 65536));
        CHECK(shape.levels[i].size.value_or(0) == (levels[i].size > 65536 ? 0 : levels[i].size));
        CHECK(shape.levels[i].line == levels[i].line);
        CHECK(std::abs(shape.levels[i].hit.cycles - levels[i].cycles) < 0.5);
    }
    CHECK(shape.levels[0].ways == int(levels[0].ways));
    if (levels[0].ways > 1)
        CHECK(shape.levels[0].replacement == (levels[0].policy == Policy::Lru ? Replacement::Lru : Replacement::Fifo));
    CHECK(std::abs(shape.miss->cycles - 300) < 0.5);
    CHECK(shape.cyclesPerAddress == 7.0);
    CHECK_FALSE(shape.busy);
}

TEST_CASE("random replacement is not taken for LRU or FIFO")
{
    const CacheShape shape = shapeOf({{2048, 64, 4, 30, Policy::Random}, {131072, 256, 8, 100}});
    REQUIRE(shape.levels.size() == 2);
    CHECK(shape.levels[0].size == 2048U);
    CHECK(shape.levels[0].ways == 4);
    CHECK(shape.levels[0].replacement == Replacement::Neither);
}

TEST_CASE("sets that the address's low bits do not pick leave the ways undetermined")
{
    const SimulatedLevel first =
        GENERATE(SimulatedLevel{2048, 64, 4, 30, Policy::Lru, true}, SimulatedLevel{1536, 64, 4, 30});
    const CacheShape shape = shapeOf({first, {131072, 256, 8, 100}});
    REQUIRE_FALSE(shape.levels.empty());
    CHECK(shape.levels[0].size == first.size);
    CHECK_FALSE(shape.levels[0].ways);
    CHECK(shape.levels[0].replacement == Replacement::NotDetermined);
}

TEST_CASE("with no cache there are no levels")
{
    const CacheShape shape = shapeOf({});
    CHECK(shape.levels.empty());
    CHECK_FALSE(shape.miss);
}

TEST_CASE("under noise a figure is right or not determined")
{
    const double noise = GENERATE(0.002, 0.01, 0.03, 0.06, 0.15, 0.5);
    const auto levels = GENERATE(values<std::vector<SimulatedLevel>>({
        {{2048, 64, 4, 30}, {32768, 256, 8, 100}},
        {{8192, 32, 2, 50}, {131072, 128, 8, 75}},
    }));
    CAPTURE(noise, levels[0].size);
    const CacheShape shape = shapeOf(levels, noise);

    REQUIRE(shape.levels.size() <= levels.size());
    for (std::size_t i = 0; i < shape.levels.size(); ++i) {
        CHECK(shape.levels[i].size.value_or(levels[i].size) == levels[i].size);
        CHECK(shape.levels[i].line.value_or(levels[i].line) == levels[i].line);
        CHECK(shape.levels[i].ways.value_or(levels[i].ways) == int(levels[i].ways));
        CHECK(shape.levels[i].replacement != Replacement::Fifo);
        CHECK(shape.levels[i].replacement != Replacement::Neither);
    }
    if (noise < 0.005)
        CHECK(shape.levels.at(0).size == levels[0].size);
    if (noise > 0.1)
        CHECK(shape.busy);
}
