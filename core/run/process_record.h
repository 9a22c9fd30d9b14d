#pragma once

#include "core/model/module.h"
#include "core/recorder/protocol.h"

#include <map>

namespace cuatlas {

/// One process's journal. The program could have written over it, so no index in it is trusted.
struct ProcessRecord {
    std::unique_ptr<recorder::Journal> journal;
    /// Unique in its run.
    std::string name;
    /// For each of its kernels, the function of that name in the run's modules, or null.
    std::vector<Function*> functions;

    std::string_view text(recorder::Text at) const
    {
        const std::span<const char> all = journal->texts.all();
        const std::string_view rest =
            std::string_view(all.data(), all.size()).substr(std::min<std::size_t>(at, all.size()));
        return rest.substr(0, rest.find('\0'));
    }
};

/// By the recorder's name for a cubin.
using RunModules = std::map<std::uint64_t, Module>;

} // namespace cuatlas
