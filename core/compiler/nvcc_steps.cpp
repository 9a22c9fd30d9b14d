#include "core/compiler/nvcc_steps.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/nvcc_arguments.h"
#include "core/preload/protocol.h"
#include "core/system/process.h"
#include "core/system/text_file.h"

#include <QFile>

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

namespace cuatlas {
namespace {

/// For a step that reads no source, and so can do without clang's flags.
CudaCommand forNvcc(const CudaCommand& command)
{
    return command.isClang ? CudaCommand{.relocatable = command.relocatable} : command;
}

} // namespace

StepResult compileDeviceCode(const StepContext& context, const CudaCommand& given, const CodeTarget& target)
{
    const PlainPaths plain(given);
    const CudaCommand& command = plain.command();
    const Words arguments = nvccWithFlags(context, command) + wholeArchList(command) +
                            Words{gencode(target), "-cubin", "-Xptxas", "-v", "-x", "cu", command.inputs.front()};
    return cachedOnSource(context, plain, arguments, [&](Step& step) {
        step.run(arguments + Words{"--keep", "--keep-dir", step.path(), "-o", step.path("device.cubin")},
                 command.directory);
        step.result.files = {{made::cubin, contentsIfAny(step.path("device.cubin"))},
                             {made::ptx, step.kept(".ptx")},
                             {made::declarations, step.kept(".cudafe1.gpu")},
                             {made::moduleId, step.kept(".module_id")}};
        step.dependOn(step.kept(".cpp1.ii"));
    });
}

StepResult assemblePtx(const StepContext& context, const CudaCommand& given, const std::string& ptx, Arch arch)
{
    const CudaCommand command = forNvcc(given);
    const Words arguments = nvccWithFlags(context, command) +
                            Words{gencode({arch, arch}), "-cubin", "-Xptxas", "-v", "code.ptx", "-o", "code.cubin"};
    return cachedStep(context, command, arguments + Words{ptx}, [&](Step& step) {
        writeFile(step.path("code.ptx"), ptx);
        step.run(arguments, step.path());
        step.result.files = {{made::cubin, contentsIfAny(step.path("code.cubin"))}};
    });
}

StepResult scanHostCode(const StepContext& context, const CudaCommand& given)
{
    const PlainPaths plain(given);
    const CudaCommand& command = plain.command();
    Words arguments = nvccWithFlags(context, command);
    std::ranges::transform(command.targets, std::back_inserter(arguments), gencode);
    arguments = arguments + Words{"-c", "-x", "cu", command.inputs.front()};
    return cachedOnSource(context, plain, arguments, [&](Step& step) {
        // nvcc has no phase that stops there, so we run the two commands that its plan gives for it.
        for (Words& words : step.planOf(arguments + Words{"-o", step.path("host.o")}, command.directory))
            if (isHostFrontEnd(words) && !step.run(std::move(words), command.directory).succeeded())
                return;
        const std::string host = step.kept(".cudafe1.cpp");
        step.result.files = {
            {made::hostArrays, host.substr(std::min(host.find(preload::hostArraysStart), host.size()))},
            {made::moduleId, step.kept(".module_id")}};
        step.dependOn(step.kept(".cpp4.ii"));
    });
}

StepResult compileForLinkTimeOptimisation(const StepContext& context, const CudaCommand& given)
{
    const PlainPaths plain(given);
    const CudaCommand& command = plain.command();
    Words arguments = nvccWithFlags(context, command);
    for (const CodeTarget& target : command.targets)
        arguments.push_back(fmt::format("-gencode=arch=compute_{0},code=lto_{0}", target.source.name().substr(3)));
    arguments = arguments + Words{"-c", "-x", "cu", command.inputs.front()};
    return cachedOnSource(context, plain, arguments, [&](Step& step) {
        step.run(arguments + Words{"--keep", "--keep-dir", step.path(), "-o", step.path("lto.o")}, command.directory);
        step.result.files = {{made::object, contentsIfAny(step.path("lto.o"))}};
        step.dependOn(step.kept(".cpp4.ii") + step.kept(".cpp1.ii"));
    });
}

std::optional<HostReferences> hostReferencesOf(const StepResult& scan, const StepResult& compile)
{
    // The module id of a file that exports nothing holds a process id, so the two passes disagree on it.
    std::string text = scan.file(made::hostArrays);
    const auto spellings = [](const std::string& id) {
        const std::string anonymous = "_GLOBAL__N_" + id;
        return Words{fmt::format("__nv_static_{}_{}", id.size(), id), std::to_string(anonymous.size()) + anonymous};
    };
    const Words scanned = spellings(scan.file(made::moduleId));
    const Words compiled = spellings(compile.file(made::moduleId));
    for (std::size_t i = 0; i < scanned.size(); ++i)
        text = replaced(std::move(text), scanned[i], compiled[i]);

    // Each array has its section's name on its first line, and each of its strings in a comment.
    HostReferences references;
    std::string section;
    for (const std::string_view line : linesOf(text)) {
        if (const std::size_t at = line.find("\".nvHR"); at != std::string_view::npos)
            references[section = line.substr(at + 1, line.find('"', at + 1) - at - 1)];
        else if (line.starts_with("/* ") && line.ends_with(" */"))
            references[section].emplace_back(trimmed(line.substr(2, line.size() - 4)));
    }
    return references.empty() ? std::nullopt : std::optional(references);
}

StepResult linkDeviceCode(const StepContext& context, const CudaCommand& given, const std::vector<LinkFile>& files,
                          Arch arch)
{
    const CudaCommand command = forNvcc(given);
    Words arguments = Words{context.toolkit.nvcc} + command.flags +
                      Words{gencode({arch, arch}), "-dlink", "-cubin", "-Xnvlink", "-v", "-o", "linked.cubin"};
    if (command.linkTimeOptimised)
        arguments.emplace_back("-dlto");
    Words contents;
    Words existing;
    std::map<std::string, std::string> links;
    for (const LinkFile& file : files) {
        const bool written = file.path.empty();
        arguments.push_back(written ? fmt::format("object{}.o", contents.size()) : file.path);
        if (!written && !isPlainForNvcc(file.path)) {
            arguments.back() = fmt::format("link{}{}", links.size(), file.path.ends_with(".a") ? ".a" : ".o");
            links[arguments.back()] = file.path;
        }
        (written ? contents : existing).push_back(written ? file.contents : file.path);
    }
    return cachedStep(context, command, arguments + contents + existing, [&](Step& step) {
        for (const auto& [name, target] : links)
            if (!QFile::link(QString::fromStdString(target), QString::fromStdString(step.path(name))))
                Cache::refuse("a link cannot be made");
        for (std::size_t index = 0; index < contents.size(); ++index)
            writeFile(step.path(fmt::format("object{}.o", index)), contents[index]);
        // nvcc takes longer to examine the host compiler than nvlink does for a small link.
        const std::vector<Words> plan =
            command.linkTimeOptimised ? std::vector<Words>() : step.planOf(arguments, step.path());
        step.run(plan.size() == 1 && isNvlink(plan.front()) ? plan.front() : arguments, step.path());
        step.result.files = {{made::cubin, contentsIfAny(step.path("linked.cubin"))}};
        step.result.dependencies = existing;
    });
}

} // namespace cuatlas
