#pragma once

#include "core/model/region.h"

#include <map>

namespace cuatlas {

/// Changes to declarations, made on texts in memory. The files are only read. Each change throws InputError, with the
/// reason, where the declaration is not of a form that can be rewritten safely.
class SourcePatch {
public:
    /// `sources` are all the files of the build, where extern declarations and host calls are looked for.
    explicit SourcePatch(std::vector<std::string> sources) : m_sources(std::move(sources)) {}

    void moveToGlobal(const Allocation& variable);
    void remove(const Allocation& variable);
    /// The declarations change places among themselves, so that they come in this order.
    void reorder(const std::vector<const Allocation*>& variables);

    /// "file:line: text" for each call that passes the variable to the runtime as a symbol.
    std::vector<std::string> hostCallsOf(const Allocation& variable);
    /// "file:line" wherever the name still stands in the patched code, in any branch of an #if.
    std::vector<std::string> usesLeftOf(const Allocation& variable);
    /// The new contents of each file that has changed.
    std::map<std::string, std::string> patchedFiles() const;

    struct Diff {
        std::string text;
        /// Where `patch -p1` or `git apply` takes it.
        std::string root;
    };
    /// The root is `folder`, or the nearest folder above it that holds every changed file.
    Diff diffFrom(const std::string& folder) const;

private:
    struct File {
        std::string text;
        std::string code;
        /// By where each begins: where it ends, and what replaces it.
        std::map<std::size_t, std::pair<std::size_t, std::string>> changes;
    };
    struct Statement {
        File* file;
        std::size_t begin;
        std::size_t end;
    };

    File& fileAt(const std::string& path);
    Statement declarationOf(const Allocation& variable);
    std::vector<Statement> withExterns(const Allocation& variable);

    std::vector<std::string> m_sources;
    std::map<std::string, File> m_files;
};

} // namespace cuatlas
