#include "support/catch.h"

#include "support/files.h"
#include "support/toolkits.h"

#include "core/analysis/occupancy.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <random>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

constexpr auto calculator = R"(#include <cuda_occupancy.h>
#include <iostream>
int main() {
    cudaOccDeviceProp gpu;
    cudaOccFuncAttributes kernel;
    cudaOccDeviceState state;
    gpu.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024;
    gpu.regsPerMultiprocessor = 65536;
    gpu.warpSize = 32;
    gpu.numSms = 1;
    gpu.sharedMemPerBlock = 49152;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    for (int arch, threads; std::cin >> arch >> gpu.maxThreadsPerMultiprocessor >> gpu.sharedMemPerMultiprocessor >>
         gpu.sharedMemPerBlockOptin >> kernel.numRegs >> kernel.maxDynamicSharedSizeBytes >> threads;) {
        gpu.computeMajor = arch / 10;
        gpu.computeMinor = arch % 10;
        gpu.regsPerBlock = arch == 53 || arch == 62 ? 32768 : 65536;
        gpu.reservedSharedMemPerBlock = arch >= 80 ? 1024 : 0;
        cudaOccResult result;
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, threads, kernel.maxDynamicSharedSizeBytes))
            return 1;
        std::cout << result.activeBlocksPerMultiprocessor << '\n';
    }
})";

} // namespace

TEST_CASE("occupancy agrees with cuda_occupancy.h", "[occupancy][toolkit][releases]")
{
    const TempFolder temp;
    mustRun({defaultToolkit().nvcc(), "-cudart=none", temp.write("calculator.cpp", calculator), "-o",
             temp.path("calculator")});
    std::mt19937 random(5);
    std::vector<std::string> questions;
    std::vector<int> ours;
    std::string input;
    for (int arch = 50; arch <= 121; ++arch) {
        const SmLimits* sm = smLimitsOf(Arch{arch});
        for (int round = 0; sm != nullptr && round < 400; ++round) {
            const BlockNeeds launch{int(1 + random() % (round % 2 == 0 ? 255 : 40)),
                                    random() % (sm->sharedOptIn + 2000) >> random() % 12,
                                    int(1 + (random() % 1024 >> random() % 4))};
            input +=
                questions.emplace_back(fmt::format("{} {} {} {} {} {} {}\n", arch, sm->threads, sm->shared,
                                                   sm->sharedOptIn, launch.registers, launch.shared, launch.threads));
            ours.push_back(occupancyOf(*sm, launch).blocks());
        }
    }
    const Ran ran = run({temp.path("calculator")}, {}, input);
    const std::vector<std::string_view> answers = linesOf(trimmed(ran.out));
    REQUIRE(answers.size() == ours.size());
    for (std::size_t index = 0; index < ours.size(); ++index) {
        INFO(questions[index]);
        REQUIRE(std::string(answers[index]) == std::to_string(ours[index]));
    }
}

TEST_CASE("with no launch, occupancy is that of the best block", "[occupancy]")
{
    std::mt19937 random(6);
    for (const SmLimits& sm : allSmLimits())
        for (int round = 0; round < 100; ++round) {
            const Bytes shared = random() % sharedWithoutOptIn >> random() % 8;
            const Function kernel{.registers = 1 + random() % 255,
                                  .launchBound = 1 + random() % largestBlock,
                                  .regions = {sharedMemory(shared, 0, sharedWithoutOptIn)}};
            double best = 0;
            for (int threads = 1; threads <= kernel.launchBound; ++threads)
                best = std::max(best, residentShare(sm, {*kernel.registers, shared, threads}));
            REQUIRE(residencyOf({.arch = Arch{sm.arch}}, kernel)->share() == best);
        }
}

TEST_CASE("the next step is exactly as far as it is said to be", "[occupancy]")
{
    const SmLimits& sm = *smLimitsOf(Arch{80});
    CHECK(nextStepsOf(sm, {70, 50000, 256}).at(0) ==
          "6 registers fewer and 9,040 bytes less shared memory give one more block.");
    CHECK(occupancyOf(sm, {64, 40960, 256}).blocks() == 4);
    CHECK(listed(occupancyOf(sm, {65, 40960, 256}).limitedBy()) == "registers");
    CHECK(listed(occupancyOf(sm, {64, 40961, 256}).limitedBy()) == "shared memory");
}
