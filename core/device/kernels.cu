// The probe kernels. They use only instructions that every driver since CUDA 11 can compile from PTX.
//
// Each takes the same arguments: the chain in global memory, each lane's first offset, and room for the results.
// The first offset comes from memory so that the compiler cannot know that it is the same in every lane. That keeps
// the constant reads off the uniform datapath: they are LDC instructions, indexed by a register.

#include "kernel_contract.h"

using namespace cuatlas::kernels;

__constant__ unsigned constantChain[chainBytes / 4];

namespace {

__device__ __forceinline__ unsigned wordAt(const unsigned* base, unsigned offset)
{
    return *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(base) + offset);
}

__device__ __forceinline__ unsigned cycles()
{
    unsigned now;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(now)::"memory");
    return now;
}

__device__ __forceinline__ unsigned long long nanoseconds()
{
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/// Both rounds run the same instructions, so the first also warms the instruction cache.
__device__ __forceinline__ void chase(const unsigned* chain, const unsigned* starts, unsigned* results)
{
    unsigned offset = starts[threadIdx.x];
    unsigned elapsed = 0;
#pragma unroll 1
    for (int round = 0; round < 2; ++round) {
        const unsigned begin = cycles();
#pragma unroll 32
        for (unsigned read = 0; read < chaseReads; ++read)
            offset = wordAt(chain, offset);
        elapsed = cycles() - begin;
    }
    if (threadIdx.x == 0)
        results[0] = elapsed;
    results[1 + threadIdx.x] = offset;
}

} // namespace

extern "C" __global__ void chaseConstant(const unsigned*, const unsigned* starts, unsigned* results)
{
    chase(constantChain, starts, results);
}

extern "C" __global__ void chaseGlobal(const unsigned* chain, const unsigned* starts, unsigned* results)
{
    chase(chain, starts, results);
}

extern "C" __global__ void chaseShared(const unsigned* chain, const unsigned* starts, unsigned* results)
{
    __shared__ unsigned copy[sharedChainBytes / 4];
    for (unsigned word = threadIdx.x; word < sharedChainBytes / 4; word += blockDim.x)
        copy[word] = chain[word];
    __syncthreads();
    chase(copy, starts, results);
}

extern "C" __global__ void timeFirstReads(const unsigned*, const unsigned* starts, unsigned* results)
{
    __shared__ unsigned elapsed[firstReads];
    __shared__ volatile unsigned sink;
    unsigned offset = starts[threadIdx.x];
    sink = offset;
#pragma unroll 1
    for (unsigned read = 0; read < firstReads; ++read) {
        const unsigned begin = cycles();
        offset = wordAt(constantChain, offset);
        // The store has to wait for the read, and the clock for the store.
        sink = offset;
        elapsed[read] = cycles() - begin;
    }
    for (unsigned read = 0; read < firstReads; ++read)
        results[read] = elapsed[read];
    results[firstReads] = sink;
}

/// Gives the nanoseconds that it ran for, and how many of them it spent switched out for another process.
extern "C" __global__ void watchForOtherWork(const unsigned*, const unsigned*, unsigned* results)
{
    constexpr unsigned long long longestOwnStep = 200'000;
    const unsigned long long begin = nanoseconds();
    unsigned long long last = begin;
    unsigned long long lost = 0;
    while (last - begin < watchNanoseconds) {
        const unsigned long long now = nanoseconds();
        if (now - last > longestOwnStep)
            lost += now - last;
        last = now;
    }
    results[0] = static_cast<unsigned>(last - begin);
    results[1] = static_cast<unsigned>(lost);
}
