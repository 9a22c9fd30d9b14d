#include "core/html/html_build.h"

#include "core/base/text.h"
#include "core/html/html_parts.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace cuatlas {
namespace {

/// The files that were compiled with each set of flags. A compile of ours is the project's own flags, then our choice
/// of architecture and output, and "-x cu FILE".
std::map<std::string, std::set<std::string>> filesByFlags(const std::vector<CommandRecord>& commands)
{
    const auto isOurs = [](const std::string& word) {
        return word.starts_with("-gencode=") || word == "-Xcompiler=-U__CUDA_ARCH_LIST__";
    };
    const std::array<std::string, 2> beforeFile{"-x", "cu"};
    std::map<std::string, std::set<std::string>> files;
    for (const CommandRecord& command : commands) {
        const std::vector<std::string>& words = command.arguments;
        const auto ours = std::ranges::find_if(words, isOurs);
        const auto file = std::search(ours, words.end(), beforeFile.begin(), beforeFile.end());
        if (words.end() - file < 3 || std::ranges::count(words, "--dryrun") > 0)
            continue;
        CommandRecord flags{{words.begin(), ours}};
        flags.arguments.front() = "nvcc";
        files[flags.commandLine()].insert(std::filesystem::path(file[2]).filename());
    }
    return files;
}

} // namespace

Html buildHtml(const Snapshot& snapshot)
{
    std::set<std::string> releases;
    for (const Module& module : snapshot.modules)
        if (module.toolkit != 0)
            releases.insert("CUDA " + releaseText(module.toolkit));
    std::vector<std::string> architectures;
    for (const Arch arch : architecturesOf(snapshot))
        architectures.push_back(arch.name());
    const auto byFlags = filesByFlags(snapshot.commands);

    std::vector<Fact> facts{
        {"Toolkit", snapshot.toolkit ? snapshot.toolkit->text() : "none was needed"},
        {"Code built by", releases.empty() ? "not known" : listed({releases.begin(), releases.end()})},
        {"Architectures", architectures.empty() ? "not known" : listed(architectures)}};
    std::set<std::string> compilers;
    for (const Module& module : snapshot.modules)
        if (!module.compiler.empty())
            compilers.insert(module.compiler);
    if (!compilers.empty())
        facts.push_back({"Compilers", listed({compilers.begin(), compilers.end()})});
    if (!snapshot.coverage.notBuilt.empty())
        facts.push_back({"Not in this build", listed(snapshot.coverage.notBuilt)});
    if (byFlags.empty())
        facts.push_back({"Flags", "not known, since no source was compiled for this report"});
    Html body = factListHtml(facts);
    for (const auto& [flags, files] : byFlags)
        body += html("<p class=\"muted\">Flags of {}</p><pre>{}</pre>\n", listed({files.begin(), files.end()}), flags);
    body += paragraphsHtml(snapshot.notes, "prose");
    return sectionHtml("build", "Build", body);
}

} // namespace cuatlas
