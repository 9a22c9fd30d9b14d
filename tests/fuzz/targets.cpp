#include "fuzz/targets.h"

#include "core/analysis/probe_effects.h"
#include "core/binary/archive.h"
#include "core/binary/coff.h"
#include "core/binary/elf.h"
#include "core/binary/fatbin.h"
#include "core/binary/wheel.h"
#include "core/budget/check.h"
#include "core/build/msbuild_log.h"
#include "core/build/visual_studio_project.h"
#include "core/device/probe_error.h"
#include "core/device/probe_file.h"
#include "core/input/binary_input.h"
#include "core/log/log.h"
#include "core/model/symbols.h"
#include "core/ptx/ptx.h"
#include "core/reopen/json_reader.h"
#include "core/report/probe_report.h"
#include "core/report/text_report.h"
#include "core/saved/json_report.h"
#include "core/source/compiled_code.h"
#include "support/elf_writer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

namespace cuatlas::test {
namespace {

void requireCovered(const std::vector<Region>& regions)
{
    if (!std::ranges::all_of(regions, coversExactly))
        throw std::logic_error("a region's allocations do not add up to its size");
}

bool report(const Snapshot& snapshot)
{
    for (const Module& module : snapshot.modules) {
        requireCovered(module.regions);
        for (const Function& kernel : module.kernels)
            requireCovered(kernel.regions);
    }
    std::ostringstream out;
    writeUnread(out, snapshot);
    if (snapshot.modules.empty())
        return false;
    writeTextReport(out, snapshot, true);
    // It is slow, and would starve the parser of inputs if it followed each.
    if (out.view().size() % 8 == 0)
        writeJsonReport(out, snapshot);
    return true;
}

/// The path of a file in memory that holds `bytes`, until the next call.
std::string fileWith(std::string_view bytes)
{
    static const int file = memfd_create("input", MFD_CLOEXEC);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        throw std::logic_error("cannot write the input");
    return "/proc/self/fd/" + std::to_string(file);
}

bool mapBinary(std::string_view bytes)
{
    const Request request;
    const Observer observer;
    Job job(request, observer, {});
    const Snapshot snapshot = mapBinaries(job, {{fileWith(bytes), "input"}});
    if (snapshot.modules.empty() && snapshot.unread.empty())
        throw std::logic_error("a file gave neither a map nor a reason");
    return report(snapshot);
}

bool runElf(std::string_view bytes)
{
    return isElf(bytes) && !isCubin(bytes) && mapBinary(bytes);
}

bool runCoff(std::string_view bytes)
{
    return isCoff(bytes) && mapBinary(bytes);
}

bool runArchive(std::string_view bytes)
{
    if (!isThinArchive(bytes))
        return isArchive(bytes) && mapBinary(bytes);
    // Its members would be whichever files of this machine it happens to name.
    try {
        return !readArchive(FileSlice(fileWith(bytes))).empty();
    } catch (const InputError&) {
        return false;
    }
}

bool runFatbin(std::string_view bytes)
{
    return isFatbin(bytes) && mapBinary(bytes);
}

bool runCubin(std::string_view bytes)
{
    return isCubin(bytes) && mapBinary(bytes);
}

bool runScan(std::string_view bytes)
{
    const Elf64_Ehdr withoutSections{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB}};
    return mapBinary(bytesOf(withoutSections).append(bytes));
}

bool runWheel(std::string_view bytes)
{
    return isWheel(bytes) && mapBinary(bytes);
}

bool runPtx(std::string_view bytes)
{
    try {
        withArraysShrunk(bytes, parsePtx(bytes));
        const CudaCommand command{.relocatable = bytes.size() % 4 == 0};
        return report({.modules = {mapPtx(nullptr, command, std::string(bytes), {}).code->module}});
    } catch (const InputError&) {
        return false;
    }
}

bool runLog(std::string_view bytes)
{
    try {
        LogContents log = readWholeLog(bytes);
        if (log.modules.empty() && !log.failures.empty())
            log.modules.push_back({.basis = Basis::Log, .partial = true});
        return report({.modules = std::move(log.modules), .failures = std::move(log.failures)});
    } catch (const InputError&) {
        return false;
    }
}

bool runProject(std::string_view bytes)
{
    try {
        return !readVisualStudioBuild("/no such folder/input", std::string(bytes), {}).compiles.empty();
    } catch (const InputError&) {
        return false;
    }
}

bool runMsBuildLog(std::string_view bytes)
{
    const WindowsBuild build = readMsBuildLog(bytes);
    for (const WindowsBuild::Compile& compile : build.compiles)
        for (const std::string& flag : compile.flags.kept)
            if (flag.find_first_of("$`\\\"' ;&|<>()") != std::string::npos)
                throw std::logic_error("a flag would reach nvcc's shell");
    return !build.compiles.empty();
}

bool runReport(std::string_view bytes)
{
    try {
        return report(parseJsonReport(bytes));
    } catch (const InputError&) {
        return false;
    }
}

bool runName(std::string_view bytes)
{
    parameterTypes(bytes);
    originOfSymbol(bytes);
    if (nameParts(bytes).empty())
        throw std::logic_error("a name has no parts");
    return shortName(bytes) != bytes;
}

Snapshot smallMap()
{
    return {.modules = readLog("ptxas info : 0 bytes gmem, 64 bytes cmem[3]\n"
                               "ptxas info : Compiling entry function 'blur' for 'sm_90'\n"
                               "4096 bytes stack frame\n"
                               "ptxas info : Used 64 registers, 512 bytes smem\n")};
}

bool runBudget(std::string_view bytes)
{
    try {
        static const SnapshotPtr snapshot = std::make_shared<const Snapshot>(smallMap());
        check(*snapshot, {}, parseBudgetFile(bytes), {.baseline = snapshot});
        return true;
    } catch (const BudgetError&) {
        return false;
    }
}

bool runProbe(std::string_view bytes)
{
    try {
        Snapshot snapshot = smallMap();
        applyProbe(snapshot, std::make_shared<const Probe>(parseProbeFile(bytes)));
        return report(snapshot);
    } catch (const ProbeError&) {
        return false;
    }
}

} // namespace

const std::vector<FuzzTarget>& fuzzTargets()
{
    static const std::vector<FuzzTarget> targets{
        {"elf", runElf},       {"archive", runArchive}, {"fatbin", runFatbin},
        {"cubin", runCubin},   {"ptx", runPtx},         {"log", runLog},
        {"name", runName},     {"probe", runProbe},     {"report", runReport},
        {"budget", runBudget}, {"scan", runScan},       {"wheel", runWheel},
        {"coff", runCoff},     {"project", runProject}, {"msbuild-log", runMsBuildLog},
    };
    return targets;
}

} // namespace cuatlas::test
