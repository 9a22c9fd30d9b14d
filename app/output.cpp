#include "output.h"

#include "core/pipeline/save_file.h"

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

} // namespace cuatlas
