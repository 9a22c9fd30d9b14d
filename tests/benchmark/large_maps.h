#pragma once

#include "core/model/snapshot.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

// Maps of any size, made with no toolchain.

namespace cuatlas::benchmark {

/// One module of __device__ arrays with padding between them. `skewed` gives a few hundred of them tiles of their own,
/// however many there are; else all are small.
inline Snapshot moduleOfArrays(std::size_t count, bool skewed = false)
{
    std::vector<Allocation> arrays;
    Bytes end = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const std::string name = fmt::format("array{}", index);
        const Bytes size = 3 + (index * 7919 % 61) + (skewed ? 4'000'000 / (index + 20) : 0);
        arrays.push_back(symbolAllocation(fmt::format("_ZN6tables{}{}E", name.size(), name), alignUp(end, 4), size));
        arrays.back().alignment = 4;
        end = arrays.back().end();
    }
    const Arch arch{80};
    return {.modules = {{.name = "arrays",
                         .arch = arch,
                         .regions = {constantBank(arch, 3, 0), globalMemory(Role::Zeroed, end, std::move(arrays))}}}};
}

/// Templates of ten instances each, for one architecture, with `perModule` kernels in a module.
inline Snapshot libraryOfKernels(std::size_t count, std::size_t perModule = 50)
{
    const Arch arch{80};
    Snapshot snapshot;
    for (std::size_t index = 0; index < count; ++index) {
        if (index % perModule == 0)
            snapshot.modules.push_back({.name = fmt::format("library.so #{}", index / perModule),
                                        .arch = arch,
                                        .regions = {constantBank(arch, 3, 0)}});
        std::vector<Allocation> parameters;
        for (Bytes offset = 352; offset < 384; offset += 8)
            parameters.push_back({.kind = AllocationKind::Parameter, .offset = offset, .size = 8});
        const std::string name = fmt::format("solve{}", index / 10);
        snapshot.modules.back().kernels.push_back(
            {.symbol = fmt::format("_ZN6sparse{}{}ILi{}EEEvPfPKfPil", name.size(), name, index % 10),
             .registers = int(16 + index % 48),
             .stack = 0,
             .codeBytes = 128 * (1 + index * 7919 % 97),
             .regions = {parameterBank(384, 352, 4096, std::move(parameters)),
                         sharedMemory(index % 300 * 128, 0, 49152)}});
    }
    return snapshot;
}

} // namespace cuatlas::benchmark
