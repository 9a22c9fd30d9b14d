#include "support/catch.h"

#include "core/analysis/findings/titles.h"
#include "core/present/survey.h"
#include "mapping.h"
#include "support/files.h"

#include <filesystem>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

struct SlowCompile {
    /// The real compile waits for its draft, or else for that many tenths of a second.
    void map(const std::string& text, int patience = 600)
    {
        // Only the real compile has options for ptxas.
        const std::string host = temp.write("host/g++", R"(#!/bin/sh
            if grep -qa -e -Xptxas /proc/$PPID/cmdline; then
                for _ in $(seq )" + std::to_string(patience) +
                                                            R"(); do [ -e "$0.shown" ] || sleep 0.1; done
            fi
            exec g++ "$@")");
        std::filesystem::permissions(host, std::filesystem::perms::owner_all);
        real = analyze({.paths = {temp.write("a.cu", text)},
                        .settings = {.architectures = {Arch{80}}, .extraFlags = {"-ccbin", host}},
                        .firstArch = Arch{80},
                        .details = Details::None},
                       {.partReady = [&](SnapshotPtr part) {
                           draft = std::move(part);
                           temp.write("host/g++.shown", "");
                       }});
    }

    TempFolder temp;
    SnapshotPtr draft;
    SnapshotPtr real;
};

std::string withTableInFunction(const std::string& floats)
{
    return "__device__ float lookUp(int i) { static __constant__ float inner[" + floats +
           "]; return inner[i]; }\n"
           "__global__ void k(float* out) { const float unused = lookUp(threadIdx.x); *out = 1; }\n";
}

} // namespace

TEST_CASE_METHOD(SlowCompile, "a slow compile's constants are predicted first, as ptxas then lays them out",
                 "[toolkit]")
{
    map(R"(
        __constant__ char flags[3];
        static __constant__ double unread[5];
        static __constant__ short inDeadCode[7];
        template <int N> __constant__ float table[N];
        __global__ void blend(float* out)
        {
            __shared__ float tile[64];
            tile[threadIdx.x] = table<9>[threadIdx.x] + sinf(*out) + flags[1];
            for (int i = 0; i < 0; ++i)
                *out += inDeadCode[i];
            __syncthreads();
            *out = tile[3];
        })");
    REQUIRE(draft != nullptr);
    CHECK_FALSE(draft->isComplete());
    const Module& predicted = moduleIn(*draft, "a.cu");
    CHECK(predicted.basis == Basis::Predicted);
    CHECK(predicted.userBank()->certainty == Certainty::Exact);
    CHECK(layoutOf(*predicted.userBank()) == layoutOf(*moduleIn(*real, "a.cu").userBank()));
    CHECK(findRegion(kernelIn(predicted, "blend").regions, Role::StaticShared) == nullptr);
    CHECK(moduleIn(*real, "a.cu").basis == Basis::Binary);
}

TEST_CASE_METHOD(SlowCompile, "an overflow in a draft is called predicted, and the draft knows its headers",
                 "[toolkit]")
{
    const std::string included = temp.write("tables.cu", "__constant__ float table[20000];\n");
    map("#include \"tables.cu\"\n");
    REQUIRE(draft != nullptr);
    CHECK_THAT(titleOf(*draft, surveyOf(draft)->findings.at(0)), mentions("80,000 bytes (predicted)"));
    CHECK_THAT(titleOf(*real, surveyOf(real)->findings.at(0)), mentions("80,000 bytes,"));
    CHECK(std::ranges::count(draft->dependencies, included) == 1);
}

TEST_CASE_METHOD(SlowCompile, "a table that the optimiser may drop makes a draft approximate", "[toolkit]")
{
    map(withTableInFunction("100"));
    REQUIRE(draft != nullptr);
    CHECK(moduleIn(*draft, "a.cu").userBank()->certainty == Certainty::Approximate);
}

TEST_CASE_METHOD(SlowCompile, "no overflow is predicted from a table that the optimiser may drop", "[toolkit]")
{
    map(withTableInFunction("20000"), 10);
    CHECK(draft == nullptr);
    CHECK(real->isComplete());
}
