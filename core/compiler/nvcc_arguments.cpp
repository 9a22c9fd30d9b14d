#include "core/compiler/nvcc_arguments.h"

#include <fmt/core.h>

#include <set>

namespace cuatlas {

StepResult cachedOnSource(const StepContext& context, const PlainPaths& plain, const Words& arguments,
                          const std::function<void(Step&)>& make)
{
    return cachedStep(context, plain.command(), arguments + Words{plain.command().directory}, [&](Step& step) {
        make(step);
        step.result = plain.withRealPaths(std::move(step.result));
    });
}

bool isHostFrontEnd(const Words& command)
{
    return command.front().ends_with("/cudafe++") || command.back().ends_with(".cpp4.ii");
}

std::string gencode(const CodeTarget& target)
{
    return fmt::format("-gencode=arch=compute_{},code={}", target.source.name().substr(3), target.code.name());
}

Words wholeArchList(const CudaCommand& command)
{
    std::set<int> numbers;
    for (const CodeTarget& target : command.targets)
        numbers.insert(target.source.number * 10);
    std::string list;
    for (const int number : numbers)
        list += (list.empty() ? "" : "\\,") + std::to_string(number);
    return numbers.size() < 2 ? Words() : Words{"-Xcompiler=-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + list};
}

Words nvccWithFlags(const StepContext& context, const CudaCommand& command)
{
    return Words{context.toolkit.nvcc} + command.flags +
           (command.extensible    ? Words{"-ewp"}
            : command.relocatable ? Words{"-rdc=true"}
                                  : Words());
}

} // namespace cuatlas
