// `cuatlas report --all` beside `cuobjdump -res-usage` and beside unpacking alone, and the exports beside that.
// docs/speed.md has the results. It needs only glibc, so it can be copied to another machine.

#include "benchmark/measure.h"
#include "core/base/text.h"
#include "core/binary/device_code.h"
#include "core/binary/elf.h"
#include "core/binary/unpacker.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <thread>

using namespace cuatlas;
using namespace cuatlas::benchmark;

namespace {

constexpr const char* usage = R"(Usage: benchmark-libraries [OPTION...] CUATLAS LIBRARY...
  --cuobjdump PATH   The peer; by default the one on PATH
  --arch sm_80       The one architecture
  --rounds 5         Each figure is the median of so many runs
  --cores 2          For the comparison. The scaling goes up to all that there are.
)";

struct Options {
    std::string cuatlas;
    std::vector<std::string> libraries;
    std::string cuobjdump = "cuobjdump";
    Arch arch{80};
    int rounds = 5;
    std::size_t cores = std::min<std::size_t>(2, usableCores());
};

struct Question {
    std::string library;
    std::optional<Arch> arch;
    bool scan = true;
};

/// The cubins that the question needs, largest first.
std::vector<FatbinEntry> cubinsFor(const Question& question)
{
    std::vector<FatbinEntry> cubins;
    Unpacker unpacker;
    for (const CodeUnit& unit : findDeviceCode(FileSlice(question.library), question.scan).units) {
        for (FatbinEntry entry : unit.entries) {
            if (!entry.arch && entry.packing == FatbinEntry::Packing::Zstd)
                if (const std::string_view head = unpacker.head(entry, sizeof(Elf64_Ehdr)); isCubin(head))
                    entry.arch = Arch{smNumberOf(ByteView(head).at<Elf64_Ehdr>(0))};
            if (entry.kind == FatbinEntry::Kind::Cubin && entry.arch && (!question.arch || entry.arch == question.arch))
                cubins.push_back(entry);
        }
    }
    std::ranges::sort(cubins, std::greater(), &FatbinEntry::size);
    return cubins;
}

/// The time to read and unpack those cubins and do nothing else; its `megabytes` are what they unpack to. It is taken
/// in a child, since the memory of this process would count towards the peak of each command that it starts.
Cost floorOf(const Question& question, std::size_t cores)
{
    static auto* const result =
        static_cast<Cost*>(mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const auto unpackAll = [&] {
        const std::vector<FatbinEntry> cubins = cubinsFor(question);
        std::atomic<std::size_t> next = 0;
        std::atomic<Bytes> bytes = 0;
        const auto start = std::chrono::steady_clock::now();
        std::vector<std::jthread> threads(cores);
        for (std::jthread& thread : threads)
            thread = std::jthread([&] {
                Unpacker unpacker;
                for (std::size_t index = next++; index < cubins.size(); index = next++)
                    bytes += unpacker.unpack(cubins[index]).size();
            });
        threads.clear();
        *result = {.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                   .megabytes = double(bytes) / 1e6};
    };
    costOf(unpackAll, cores);
    return *result;
}

std::vector<std::string> commandFor(const Options& options, const Question& question)
{
    std::vector<std::string> command{options.cuatlas, "report", "--all", question.library};
    if (question.arch)
        command.insert(command.end(), {"--arch", question.arch->name()});
    if (!question.scan)
        command.emplace_back("--no-scan");
    return command;
}

/// One way for us to answer what the peer is asked.
struct Variant {
    std::string name;
    Question question;
    std::size_t cores;
};

struct Result {
    Cost ours;
    Cost theirs;
    Cost floor;
};

/// Every variant takes its turn with the peer in each round, so that a busy moment hits them alike.
std::vector<Result> compare(const Options& options, const std::vector<Variant>& variants)
{
    const Question& asked = variants.front().question;
    std::vector<std::string> theirCommand{options.cuobjdump, "-res-usage", asked.library};
    if (asked.arch)
        theirCommand.insert(theirCommand.end(), {"-arch", asked.arch->name()});
    std::vector<Cost> peers;
    std::vector<std::vector<Cost>> ours(variants.size());
    std::vector<std::vector<Cost>> floors(variants.size());
    for (int round = 0; round < options.rounds; ++round) {
        peers.push_back(costOf(theirCommand, options.cores));
        for (std::size_t index = 0; index < variants.size(); ++index) {
            const Variant& variant = variants[index];
            floors[index].push_back(floorOf(variant.question, variant.cores));
            ours[index].push_back(costOf(commandFor(options, variant.question), variant.cores));
        }
    }
    std::vector<Result> results(variants.size());
    for (std::size_t index = 0; index < variants.size(); ++index)
        results[index] = {medianOf(ours[index]), medianOf(peers), medianOf(floors[index])};
    return results;
}

void printRow(const std::string& name, const Result& result)
{
    const auto& [ours, theirs, floor] = result;
    std::printf("%-22s %7.3f %6.2f %7.3f %6.2f %6.1f | %7.0f %7.3f %6.2f | %6.0f %6.0f %6.1f\n", name.c_str(),
                ours.seconds, ours.cpuSeconds, theirs.seconds, theirs.cpuSeconds, theirs.seconds / ours.seconds,
                floor.megabytes, floor.seconds, ours.seconds / floor.seconds, ours.megabytes, theirs.megabytes,
                theirs.megabytes / ours.megabytes);
}

void run(const Options& options, const std::string& library)
{
    std::printf("\n%s, %.0f MB, on %zu cores, medians of %d rounds\n", library.c_str(),
                double(FileSlice(library).size()) / 1e6, options.cores, options.rounds);
    std::printf("%-22s %14s %14s %6s | %22s | %20s\n", "", "cuatlas", "cuobjdump", "times", "unpacking alone",
                "peak MB");
    std::printf("%-22s %7s %6s %7s %6s %6s | %7s %7s %6s | %6s %6s %6s\n", "", "s", "CPU s", "s", "CPU s", "faster",
                "MB", "s", "we are", "ours", "theirs", "ratio");
    for (const std::optional<Arch> arch : {std::optional<Arch>(), std::optional(options.arch)}) {
        const std::string name = arch ? arch->name() : "all";
        std::vector<Variant> variants{{name, {library, arch}, options.cores},
                                      {name + ", --no-scan", {library, arch, false}, options.cores}};
        for (std::size_t cores = 1; !arch && cores < 2 * usableCores(); cores *= 2)
            if (const std::size_t used = std::min(cores, usableCores()); used != options.cores)
                variants.push_back({"all, on " + counted(used, "core"), {library}, used});
        const std::vector<Result> results = compare(options, variants);
        for (std::size_t index = 0; index < variants.size(); ++index)
            printRow(variants[index].name, results[index]);
    }
}

void runExports(const Options& options, const std::string& library)
{
    const std::string saved =
        std::filesystem::temp_directory_path() / ("cuatlas-" + std::to_string(getpid()) + ".json");
    const auto report = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {options.cuatlas, "report"});
        return [words, &options] { return costOf(words, options.cores); };
    };
    const auto print = [&](const char* name, const char* peer, const auto& theirs, const auto& ours) {
        const auto [before, after] = inTurns(options.rounds, theirs, ours);
        std::printf("%-22s %7.3f s %5.0f MB, to %-14s %7.3f s: %5.2f\n", name, after.seconds, after.megabytes, peer,
                    before.seconds, after.seconds / before.seconds);
    };
    for (const char* format : {"html", "json", "csv"})
        print(format, "the full text", report({"--all", library}), report({"--format", format, library}));
    print("opening the JSON", "writing it", report({library, "-o", saved}), report({saved}));
    std::filesystem::remove(saved);
}

std::optional<Options> parse(const std::vector<std::string>& words)
{
    Options options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (!word->starts_with('-')) {
            (options.cuatlas.empty() ? options.cuatlas : options.libraries.emplace_back()) = *word;
            continue;
        }
        const std::string& name = *word;
        if (++word == words.end())
            return std::nullopt;
        const int number = int(parseNumber(*word).value_or(0));
        if (name == "--cuobjdump")
            options.cuobjdump = *word;
        else if (name == "--arch" && Arch::parse(*word))
            options.arch = *Arch::parse(*word);
        else if (name == "--rounds" && number > 0)
            options.rounds = number;
        else if (name == "--cores" && number > 0)
            options.cores = std::min<std::size_t>(number, usableCores());
        else
            return std::nullopt;
    }
    return options.libraries.empty() ? std::nullopt : std::optional(options);
}

} // namespace

int main(int argc, char** argv)
{
    const std::optional<Options> options = parse({argv + 1, argv + argc});
    if (!options) {
        std::fputs(usage, stderr);
        return 2;
    }
    // No cache can be read or written there.
    setenv("XDG_CACHE_HOME", "/dev/null/cache", 1);
    try {
        for (const std::string& library : options->libraries) {
            run(*options, library);
            runExports(*options, library);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "benchmark-libraries: %s\n", error.what());
        return 1;
    }
}
