#include "core/model/run.h"

#include <algorithm>

namespace cuatlas {

void Run::operator+=(const Run& more)
{
    for (ProcessMemory added : more.memory) {
        const std::string name = added.process;
        const auto isSame = [&](const ProcessMemory& it) {
            return it.process == added.process && it.device == added.device;
        };
        for (int number = 2; std::ranges::any_of(memory, isSame); ++number)
            added.process = name + " (" + std::to_string(number) + ")";
        memory.push_back(std::move(added));
    }
    std::ranges::stable_sort(memory, std::greater(), [](const ProcessMemory& it) { return it.peak.total; });
}

} // namespace cuatlas
