// libFuzzer's entry points. tests/fuzz/run starts them.

#include "fuzz/targets.h"
#include "support/toolkits.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

namespace {

const cuatlas::test::FuzzTarget* target = nullptr;

} // namespace

// libFuzzer leaves alone the options that start with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv)
{
    for (const cuatlas::test::FuzzTarget& candidate : cuatlas::test::fuzzTargets())
        if (std::count(*argv, *argv + *argc, "--" + std::string(candidate.name)) > 0)
            target = &candidate;
    if (target == nullptr) {
        std::cerr << "Name a folder of tests/fuzz/seeds as an option, such as --cubin.\n";
        std::exit(2);
    }
    // Else ptxas would be run on each PTX text.
    static const cuatlas::test::NoToolkit none;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    target->run({reinterpret_cast<const char*>(data), size});
    return 0;
}
