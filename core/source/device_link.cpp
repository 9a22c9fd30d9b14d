#include "core/source/device_link.h"

#include "core/base/text.h"
#include "core/binary/archive.h"
#include "core/binary/coff.h"
#include "core/binary/cubin.h"
#include "core/binary/host_object.h"
#include "core/build/file_kinds.h"
#include "core/layout/link_graph.h"
#include "core/layout/predict_link.h"
#include "core/layout/release_rules.h"
#include "core/model/symbols.h"
#include "core/source/details.h"
#include "core/source/link_failures.h"
#include "core/source/link_objects.h"
#include "core/source/tool_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <list>
#include <set>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

/// Whether nvlink finds an object there that does not say what its host code uses. It then drops nothing at all.
bool hasSilentObject(const FileSlice& file, const DeviceCode& code)
{
    const std::string head = file.head(sizeof(Elf64_Ehdr));
    const auto telling =
        std::size_t(std::ranges::count_if(code.units, [](const CodeUnit& unit) { return unit.host.has_value(); }));
    if (isArchive(head))
        return readArchive(file).size() > telling;
    return telling == 0 && (isCoff(head) || (isElf(head) && readElfLayout(file).header.e_type == ET_REL));
}

class Link {
public:
    Link(Job& job, const LinkGroup& group, Arch arch, const std::optional<Toolkit>& toolkit)
        : m_job(job), m_group(group), m_arch(arch), m_toolkit(toolkit), m_hasSilentObject(group.hasWholeCode)
    {
    }

    void addCompiled(const CompiledCode& compiled)
    {
        m_compiled.push_back(&compiled);
        m_objects.push_back(&*compiled.code);
        if (!compiled.ltoObject.empty()) {
            m_files.push_back({.contents = compiled.ltoObject});
            return;
        }
        const std::string& cubin = compiled.step.file(made::cubin);
        m_ptxasRefused |= cubin.empty();
        if (!cubin.empty())
            m_files.push_back(
                {.contents = writeHostObject(cubin, m_arch, compiled.code->host.value_or(HostReferences()))});
    }

    /// An input that is not there is host code, or an archive of it, that the project has yet to build.
    void addFile(const std::string& path, const std::string& name = {})
    {
        m_part.dependencies.push_back(path);
        std::error_code ignored;
        if (isCode(path) || !fs::is_regular_file(path, ignored)) {
            m_hasSilentObject |= isCode(path) || isObjectFile(path) || path.ends_with(".a");
            m_lacksArchive |= path.ends_with(".a");
            return;
        }
        if (!m_seen.insert(fs::canonical(path, ignored)).second)
            return;
        const FileSlice file(path);
        const DeviceCode code = findDeviceCode(file);
        m_hasSilentObject |= fs::path(path).filename() != "libcudadevrt.a" && hasSilentObject(file, code);
        const auto& objects = m_read.emplace_back(
            readLinkObjects(code.units, m_arch, name.empty() ? fs::path(path).filename().string() : name));
        if (objects.empty())
            return;
        std::ranges::copy(pointersTo(objects), std::back_inserter(m_objects));
        // nvlink here reads no object of Windows.
        const std::string twin = isCoff(file.head(64)) ? asHostObject(code.units.front(), m_arch) : "";
        m_files.push_back(twin.empty() ? LinkFile{.path = path} : LinkFile{.contents = twin});
    }

    void addLibraries()
    {
        Words folders;
        for (const std::string& folder : m_group.command.libraryFolders)
            folders.push_back(resolvedPath(m_group.command.directory, folder));
        if (m_toolkit)
            std::ranges::copy(m_toolkit->libraryFolders, std::back_inserter(folders));
        const auto add = [&](const std::string& library) {
            std::error_code ignored;
            for (const std::string& folder : folders) {
                // nvlink takes a shared library first, and reads nothing of it.
                if (fs::exists(fmt::format("{}/lib{}.so", folder, library), ignored))
                    return;
                if (fs::exists(fmt::format("{}/lib{}.a", folder, library), ignored))
                    return addFile(fmt::format("{}/lib{}.a", folder, library));
            }
            m_lacksArchive |= !isOneOf(library, {"c", "m", "dl", "rt", "pthread", "stdc++", "gomp", "cuda"}) &&
                              !m_group.command.libraryFolders.empty();
        };
        for (const std::string& library : m_group.command.libraries)
            if (library != "cudadevrt")
                add(library);
        // nvcc names the device runtime to nvlink itself. It is large, and adds nothing unless something calls it.
        const std::size_t named = m_files.size();
        if (!m_objects.empty() && callsDeviceRuntime())
            add("cudadevrt");
        m_files.resize(named);
    }

    Snapshot run()
    {
        m_part.failures = definedTwiceIn(m_objects);
        if (m_objects.empty() || !m_part.failures.empty())
            return std::move(m_part);
        const LinkOptions options{.toolkit = m_toolkit ? m_toolkit->version : 0, .keepEverything = keepsEverything()};
        Module module = m_toolkit && !m_ptxasRefused ? runNvlink(options) : predict(options);
        if (!m_toolkit)
            module.notes.emplace_back("With a CUDA Toolkit, nvlink would confirm this link and add the device runtime "
                                      "where it is called.");
        noteDroppedKernels(module);
        addReadsOf(module, m_compiled);
        module.name = m_group.name;
        m_part.modules.push_back(std::move(module));
        return std::move(m_part);
    }

private:
    bool keepsEverything() const
    {
        // What a link that cannot run yet would drop is of no use to know.
        return m_hasSilentObject || m_ptxasRefused || m_group.command.debug ||
               std::ranges::any_of(m_group.command.flags,
                                   [](const std::string& flag) { return contains(flag, "-ignore-host-info"); });
    }

    bool callsDeviceRuntime() const
    {
        const SymbolGraph symbols = resolveSymbols(m_objects, true).symbols;
        return std::ranges::any_of(symbols, [](const Symbol& symbol) {
            return symbol.kind == Symbol::Kind::Undefined &&
                   (symbol.name.starts_with("cuda") || symbol.name.starts_with("__cuda"));
        });
    }

    Module runNvlink(LinkOptions options)
    {
        CudaCommand command = m_group.command;
        if (m_hasSilentObject)
            command.flags.emplace_back("-Xnvlink=--ignore-host-info");
        StepResult step = linkDeviceCode({*m_toolkit, m_job.cache, m_job.stop}, command, m_files, m_arch);
        const CommandRecord& ran = m_part.commands.emplace_back(std::move(step.commands.back()));
        options.nvlinkCrashed = dividedByZero(ran);
        Module actual = ran.exitCode == 0 ? readCubin(step.file(made::cubin), m_arch).code.module : Module();
        // nvlink says nothing of an object that it cannot use, and an empty result would pass for one that fits.
        if (ran.exitCode == 0 && (!holdsNothing(actual) || holdsNothing(predictLink(m_objects, options)))) {
            options.actual = &actual;
            completeFromPrediction(actual, predictLink(m_objects, options));
            if (m_job.request.keepCubins)
                actual.cubin = std::make_shared<const std::string>(step.file(made::cubin));
            return actual;
        }
        Module module = predict(options);
        applyToolOutput(module, ran.output);
        if (*options.nvlinkCrashed && module.userBank()->overflows())
            module.refusals.push_back({.tool = "nvlink", .text = "Floating point exception"});
        m_part.failures = failuresOfNvlink(ran.output, m_objects);
        std::erase_if(m_part.failures,
                      [&](const Failure& it) { return it.kind == ErrorKind::Undefined && m_lacksArchive; });
        for (Failure& failure : m_part.failures)
            failure.module = m_group.name;
        if (module.refusals.empty() && m_part.failures.empty())
            m_part.unread.push_back({m_group.name,
                                     fmt::format("its link for {} is only predicted, since nvlink failed: {}",
                                                 m_arch.name(), firstErrorIn(ran.output)),
                                     Unread::Cause::BuildFailed, ran.output});
        return module;
    }

    Module predict(const LinkOptions& options) const
    {
        Module module = predictLink(m_objects, options);
        if (!m_group.command.linkTimeOptimised)
            return module;
        for (Region& region : module.regions)
            markAsUnmeasured(region);
        module.notes.emplace_back(
            "The build uses -dlto. This is its link without that, which can keep more and pack differently.");
        return module;
    }

    void noteDroppedKernels(Module& module) const
    {
        std::set<std::string_view> dropped;
        for (const ObjectCode* object : m_objects)
            if (!isDeviceRuntime(*object))
                for (const Function& kernel : object->module.kernels)
                    dropped.insert(kernel.symbol);
        for (const Function& kernel : module.kernels)
            dropped.erase(kernel.symbol);
        if (!dropped.empty())
            module.notes.push_back(fmt::format("The link drops {} that none of its files launches{}{}.",
                                               counted(dropped.size(), "kernel"),
                                               dropped.size() > 1 ? ", such as " : ": ", shortName(*dropped.begin())));
    }

    Job& m_job;
    const LinkGroup& m_group;
    Arch m_arch;
    const std::optional<Toolkit>& m_toolkit;
    bool m_hasSilentObject;
    std::vector<const ObjectCode*> m_objects;
    std::vector<const CompiledCode*> m_compiled;
    std::list<std::vector<ObjectCode>> m_read;
    std::vector<LinkFile> m_files;
    std::set<fs::path> m_seen;
    bool m_ptxasRefused = false;
    /// One that is not built yet may define what seems undefined.
    bool m_lacksArchive = false;
    Snapshot m_part;
};

} // namespace

Snapshot mapDeviceLink(Job& job, const LinkGroup& group, Arch arch, const std::optional<Toolkit>& toolkit,
                       const std::map<std::size_t, const CompiledCode*>& compiled)
{
    try {
        Link link(job, group, arch, toolkit);
        for (const LinkInput& input : group.inputs) {
            if (!input.unit)
                link.addFile(input.file, input.name);
            else if (const auto unit = compiled.find(*input.unit); unit != compiled.end())
                link.addCompiled(*unit->second);
        }
        link.addLibraries();
        return link.run();
    } catch (const InputError& error) {
        return {.unread = {{group.name, error.what()}}};
    }
}

} // namespace cuatlas
