#include "app/cli/output.h"

#include "app/cli/command_line.h"
#include "app/cli/progress.h"
#include "core/system/save_file.h"

#include <filesystem>
#include <iostream>
#include <system_error>

namespace cuatlas {

void writeOutput(const std::string& path, const std::function<void(std::ostream&)>& write)
{
    // A device can be the terminal itself.
    if (std::error_code ignored; path != "-" && std::filesystem::is_other(path, ignored))
        return saveFile(path, write);
    if (!path.empty() && path != "-")
        return showStepDuring("Writing " + path, [&] { saveFile(path, write); });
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
