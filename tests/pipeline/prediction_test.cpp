#include "support/catch.h"

#include "mapping.h"
#include "random_program.h"
#include "support/files.h"
#include "support/toolkits.h"

#include "core/base/text.h"
#include "core/binary/device_code.h"
#include "core/layout/predict_link.h"
#include "core/model/symbols.h"
#include "core/ptx/predict_module.h"
#include "core/source/link_objects.h"

#include <fmt/core.h>

#include <filesystem>
#include <iostream>
#include <set>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

using Offsets = std::map<std::string, Bytes>;

/// Counts how the comparisons came out, by kind.
using Tally = std::map<std::string, int>;

/// The offsets of a cubin's variables, by readelf.
Offsets realOffsets(const std::string& cubin)
{
    Offsets offsets;
    const std::string table = run({"readelf", "-sW", cubin}).out;
    for (const std::string_view line : linesOf(table))
        if (const auto words = split(line, " "); contains(line, "OBJECT") || contains(line, "specific>: 13"))
            offsets[std::string(undecorated(words.back())) +
                    (words.back().starts_with("__nv_static") ? std::string(words.back()) : "")] =
                *parseNumber("0x" + std::string(words[1]));
    return offsets;
}

bool sameOffsets(const Region& region, const Offsets& real)
{
    for (const Allocation& allocation : region.allocations) {
        const std::string& symbol = allocation.symbol;
        const auto found =
            real.find(std::string(undecorated(symbol)) + (symbol.starts_with("__nv_static") ? symbol : ""));
        if (!symbol.empty() && (found == real.end() || found->second != allocation.offset)) {
            UNSCOPED_INFO(symbol << " is not at " << allocation.offset << " in " << layoutOf(region));
            return false;
        }
    }
    return true;
}

/// The two cases that the manual names.
bool mayBeApproximate(const Module& module, const Function& kernel, bool hasEqualSizes)
{
    std::map<std::string, int> kernelsReaching;
    for (const Function& each : module.kernels)
        for (const Allocation& variable : regionIn(each.regions, Role::StaticShared).allocations)
            if (variable.kind == AllocationKind::Variable && ++kernelsReaching[variable.symbol] > 1 && hasEqualSizes)
                return true;
    const Region& own = regionIn(kernel.regions, Role::StaticShared);
    return own.used == own.reserved() &&
           std::ranges::any_of(module.kernels, [](const Function& each) { return each.usesDynamicShared == true; });
}

class Comparison {
public:
    Comparison(const TestToolkit& toolkit, const RandomProgram& program, Tally& tally)
        : m_toolkit(toolkit), m_program(program), m_tally(tally), m_arch(*Arch::parse(program.arch))
    {
        for (const auto& [name, text] : program.files)
            m_folder.write(name, text);
    }

    void run()
    {
        if (m_program.sources.size() == 1)
            return compareFile();
        std::vector<std::string> objects;
        for (const std::string& source : m_program.sources) {
            objects.push_back(source + ".o");
            const Ran compiled = nvcc({"-c", source, "-o", objects.back()});
            if (compiled.status != 0) {
                REQUIRE_THAT(compiled.err, mentions("uses too much"));
                return compareFile(source);
            }
        }
        if (m_program.archive) {
            std::vector<std::string> command{"ar", "rc", "rest.a"};
            command.insert(command.end(), objects.begin() + 1, objects.end());
            mustRun(command, m_folder.path());
            objects = {objects.front(), "rest.a"};
        }
        compareLink(objects);
    }

private:
    Ran nvcc(std::vector<std::string> arguments) const
    {
        // This standard header, which nothing here uses, is slow to read.
        arguments.insert(arguments.begin(),
                         {m_toolkit.nvcc(), "-std=c++17", "-w", "-D_GLIBCXX_FUNCTIONAL", "-arch=" + m_program.arch,
                          m_program.relocatable ? "-rdc=true" : "-rdc=false"});
        if (m_program.debug)
            arguments.emplace_back("-G");
        return test::run(arguments, m_folder.path());
    }

    void compareFile(const std::string& source = "file0.cu")
    {
        const Ran ran = nvcc({"-cubin", "--keep", "-Xptxas", "-v", source, "-o", "real.cubin"});
        INFO(ran.err);
        const Ptx ptx = parsePtx(contentsOf(m_folder.path(std::filesystem::path(source).replace_extension(".ptx"))));
        const Module module =
            predictModule(ptx, {m_arch, m_toolkit.version, m_program.relocatable, m_program.debug}).module;
        noteSharedSizes(ptx.symbols);
        compare("file", module, ran, 0);
    }

    void compareLink(const std::vector<std::string>& files)
    {
        std::vector<std::string> arguments{"-dlink", "-cubin", "-Xnvlink", "-v", "-o", "real.cubin"};
        std::vector<ObjectCode> objects;
        for (const std::string& file : files) {
            arguments.push_back(file);
            std::ranges::move(readLinkObjects(findDeviceCode(FileSlice(m_folder.path(file))).units, m_arch, file),
                              std::back_inserter(objects));
        }
        const Ran ran = nvcc(arguments);
        INFO(ran.err);
        for (const ObjectCode& object : objects)
            noteSharedSizes(object.symbols);
        compare("link", predictLink(pointersTo(objects), {m_toolkit.version, m_program.debug}), ran,
                reservedSharedInCubin(m_arch));
    }

    /// Those of kernels that the link drops count too.
    void noteSharedSizes(const SymbolGraph& symbols)
    {
        for (const Symbol& symbol : symbols)
            if (symbol.kind == Symbol::Kind::Shared)
                m_hasEqualSizes |= !m_sharedSizes.insert(symbol.size).second;
    }

    void count(const std::string& kind, bool matches)
    {
        ++m_tally[matches ? kind : "mismatches"];
        INFO(kind);
        CHECK(matches);
    }

    void compare(const std::string& kind, const Module& module, const Ran& ran, Bytes reservedInLog)
    {
        const Region& bank = *module.userBank();
        const auto refusedSize = parseNumber(after(ran.err, "global constant data (", " "));
        if (bank.certainty == Certainty::Approximate) {
            // The manual allows that only for a toolkit before 12.9, and only with -rdc or -G.
            count(kind + " marked approximate", m_toolkit.version < 129 && (m_program.relocatable || m_program.debug));
        } else if (refusedSize) {
            INFO(layoutOf(bank));
            count(kind + " refused, total", bank.used == refusedSize);
        } else if (contains(ran.err, "Floating point exception")) {
            count(kind + " that kills nvlink, foreseen",
                  bank.overflows() && contains(module.notes.at(0), "Floating point"));
        } else if (ran.status != 0) {
            REQUIRE_THAT(ran.err, mentions("too much shared data"));
            count(kind + " refused for shared memory, bank fits", !bank.overflows());
        } else {
            const SnapshotPtr real = mapOf(m_folder.path("real.cubin"));
            const Offsets offsets = realOffsets(m_folder.path("real.cubin"));
            count(kind + (module.notes.empty() ? " that fits" : " that repacking rescues") +
                      (bank.offsetsKnown ? ", total and offsets" : ", total"),
                  bank.used == real->modules.at(0).userBank()->used &&
                      (!bank.offsetsKnown || sameOffsets(bank, offsets)));
            for (const Region& region : module.regions)
                if (region.space == Space::Global)
                    count("global memory, offsets", sameOffsets(region, offsets));
            CHECK(module.kernels.size() == real->modules.at(0).kernels.size());
        }
        if (!module.relocatable && !contains(ran.err, "Floating point exception"))
            for (const Function& kernel : module.kernels)
                compareShared(module, kernel, ran, reservedInLog);
    }

    void compareShared(const Module& module, const Function& kernel, const Ran& ran, Bytes reservedInLog)
    {
        const Region& shared = regionIn(kernel.regions, Role::StaticShared);
        INFO(kernel.symbol << ": " << layoutOf(shared));
        if (shared.certainty == Certainty::Approximate) {
            count("shared memory marked approximate", mayBeApproximate(module, kernel, m_hasEqualSizes));
            return;
        }
        const std::string_view report =
            after(ran.err, reservedInLog == 0 && contains(ran.err, "ptxas info") ? "properties for " + kernel.symbol
                                                                                 : "properties for '" + kernel.symbol);
        const std::string_view usage = after(report, " registers", "\n");
        const std::string_view before = usage.substr(0, usage.find(" bytes smem"));
        const Bytes printed = !contains(usage, " bytes smem") ? 0 : *parseNumber(before.substr(before.rfind(' ') + 1));
        count("shared memory, total",
              !report.empty() && shared.used - (reservedInLog > 0 ? 0 : shared.reserved()) == printed);
        // Only -G keeps the symbols of shared variables.
        if (m_program.debug && ran.status == 0)
            count("shared memory, offsets", sameOffsets(shared, realOffsets(m_folder.path("real.cubin"))));
    }

    const TestToolkit& m_toolkit;
    const RandomProgram& m_program;
    Tally& m_tally;
    Arch m_arch;
    TempFolder m_folder;
    std::set<Bytes> m_sharedSizes;
    bool m_hasEqualSizes = false;
};

} // namespace

TEST_CASE("predictions for random programs equal what ptxas and nvlink do", "[toolkit]")
{

    Tally tally;
    for (const unsigned seed : randomSeeds(48)) {
        const TestToolkit& toolkit = allToolkits()[seed % allToolkits().size()];
        const RandomProgram program = randomProgram(seed);
        INFO(fmt::format("seed {}, CUDA {}, {}{}{}", seed, toolkit.version, program.arch, program.debug ? " -G" : "",
                         program.relocatable ? " -rdc" : ""));
        const int mismatches = tally["mismatches"];
        Comparison(toolkit, program, tally).run();
        ++tally[tally["mismatches"] == mismatches ? "programs that match" : "programs that do not"];
    }
    for (const auto& [kind, count] : tally)
        std::cout << count << '\t' << kind << '\n';
}
