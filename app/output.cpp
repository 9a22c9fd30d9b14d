#include "output.h"

#include "command_line.h"
#include "core/pipeline/save_file.h"

#include <filesystem>
#include <iostream>
#include <system_error>

namespace cuatlas {

void writeOutput(const std::string& path, const std::function<void(std::ostream&)>& write)
{
    if (!path.empty() && path != "-")
        return saveFile(path, write);
    write(std::cout);
    if (!std::cout.flush())
        throw SaveError("to standard output", std::generic_category().message(errno));
}

void refuseToOverwrite(const std::string& output, const std::vector<std::string>& inputs)
{
    std::error_code ignored;
    if (output == "-" || !std::filesystem::is_regular_file(output, ignored))
        return;
    for (const std::string& input : inputs)
        if (std::filesystem::equivalent(output, input, ignored))
            throw CommandError("-o: " + output + " is one of the inputs, and would be lost; name another file");
}

} // namespace cuatlas
