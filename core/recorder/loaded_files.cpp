#include "core/recorder/loaded_files.h"

#include <link.h>

#include <algorithm>
#include <filesystem>
#include <span>

namespace cuatlas::recorder {

std::vector<LoadedFile> loadedFiles()
{
    std::vector<LoadedFile> files;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* found) {
            LoadedFile file{info->dlpi_name, info->dlpi_addr, UINTPTR_MAX};
            for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
                if (segment.p_type == PT_LOAD) {
                    file.begin = std::min(file.begin, file.bias + segment.p_vaddr);
                    file.end = std::max(file.end, file.bias + segment.p_vaddr + segment.p_memsz);
                }
            if (std::error_code ignored; !file.path.starts_with('/'))
                file.path = std::filesystem::canonical(file.path.empty() ? "/proc/self/exe" : file.path, ignored);
            static_cast<std::vector<LoadedFile>*>(found)->push_back(std::move(file));
            return 0;
        },
        &files);
    return files;
}

} // namespace cuatlas::recorder
