#include "support/catch.h"

#include "mapping.h"
#include "support/files.h"
#include "support/toolkits.h"

#include "core/base/text.h"

#include <set>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

// Each variable has 32 bytes of its own, so that no wide load covers two.
constexpr auto program = R"(namespace optics { __constant__ __align__(32) float gain[4][2]; }
static __constant__ __align__(32) float bias;
__constant__ __align__(32) float shared;
__constant__ __align__(32) float unread;
__device__ __noinline__ float inner(float x) { return x * shared; }
__device__ __noinline__ float outer(float x) { return inner(x) + bias; }
__global__ void direct(float* p) { *p *= optics::gain[1][1] + shared; }
__global__ void throughCalls(float* p) { *p = outer(*p); }
__global__ void none(float* p) { *p = 1; }
void fill(float* p) { cudaMemcpyToSymbol(bias, p, 4); }
)";

using Reads = std::set<std::pair<std::string, std::string>>;

/// Whole-program code has a kernel's callees in the kernel's own section.
Reads readsInListing(const std::string& listing, const Region& bank)
{
    Reads reads;
    std::string kernel;
    for (const std::string_view line : linesOf(listing)) {
        if (line.starts_with(".text."))
            kernel = after(line, ".text.", ":");
        if (!contains(line, "c[0x3]["))
            continue;
        const Bytes offset = parseNumber(after(line, "c[0x3][", "]")).value_or(0);
        for (const Allocation& variable : bank.allocations)
            if (offset >= variable.offset && offset < variable.end())
                reads.emplace(kernel, variable.symbol);
    }
    return reads;
}

} // namespace

TEST_CASE("readers agree with nvdisasm", "[readers][toolkit][releases][cuobjdump]")
{
    const std::string arch = GENERATE("sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120");
    INFO(arch);
    const TempFolder temp;
    const std::string source = temp.write("code.cu", program);
    mustRun({defaultToolkit().nvcc(), "-arch=" + arch, "-fatbin", "--keep", source, "-o", "code.fatbin"}, temp.path());
    const std::string listing = mustRun({"nvdisasm", "code." + arch + ".cubin"}, temp.path());
    for (const std::string& input : {source, temp.path("code.fatbin")}) {
        const SnapshotPtr snapshot = mapOf(input, arch);
        const Region& bank = *snapshot->modules.at(0).userBank();
        Reads ours;
        for (const Allocation& variable : bank.allocations)
            if (variable.kind == AllocationKind::Variable)
                for (const std::string& kernel : variable.provenance().readBy.value())
                    ours.emplace(kernel, variable.symbol);
        CHECK(ours.size() == 4);
        CHECK(ours == readsInListing(listing, bank));
    }
}

TEST_CASE("a debug cubin gives declarations, and machine code alone gives no readers", "[readers][toolkit]")
{
    const std::string relocatable = GENERATE("-rdc=false", "-rdc=true");
    const TempFolder temp;
    const std::string source = temp.write("code.cu", program);
    mustRun({defaultToolkit().nvcc(), "-arch=sm_80", relocatable, "-G", "-cubin", "code.cu"}, temp.path());
    const SnapshotPtr debug = mapOf(temp.path("code.cubin"));
    const Provenance& gain = allocationIn(*debug->modules.at(0).userBank(), "optics::gain").provenance();
    CHECK(gain.file == source);
    CHECK(gain.line == 1);
    CHECK(gain.type == "float[4][2]");
    CHECK(allocationIn(*debug->modules.at(0).userBank(), "bias").provenance().line == 2);

    mustRun({defaultToolkit().nvcc(), "-arch=sm_80", relocatable, "-cubin", "code.cu"}, temp.path());
    const SnapshotPtr plain = mapOf(temp.path("code.cubin"));
    CHECK_FALSE(allocationIn(*plain->modules.at(0).userBank(), "unread").provenance().readBy);
}
