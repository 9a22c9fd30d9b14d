#include "core/cure/trial.h"

#include "core/analysis/verdict.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/mirror.h"
#include "core/build/project.h"
#include "core/compiler/cache.h"
#include "core/cure/source_patch.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"
#include "core/source/source_text.h"
#include "core/system/text_file.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

/// Real files only, each at its own path under `home`, so that no write can lead back to an original.
void copySources(const std::vector<std::string>& sources, const Files& patched, const std::string& home)
{
    for (const std::string& source : sources) {
        const fs::path copy = home + fs::path(source).lexically_normal().string();
        fs::create_directories(copy.parent_path());
        const auto text = patched.find(source);
        writeFile(copy, text != patched.end() ? text->second : contentsIfAny(source));
    }
}

/// Paths of which there is no copy, such as the toolkit's, stay as they are.
void redirect(CudaCommand& command, const std::string& home)
{
    std::error_code ignored;
    fs::create_directories(home + fs::path(command.directory).lexically_normal().string(), ignored);
    const auto inCopy = [&](const std::string& word) {
        for (const std::string_view option :
             {"-I", "-isystem=", "--include-path=", "--pre-include=", "-include=", ""}) {
            if (!word.starts_with(option) || word.size() == option.size() || word[option.size()] == '-')
                continue;
            const std::string path = resolvedPath(command.directory, word.substr(option.size()));
            if (fs::exists(home + path, ignored) && (!option.empty() || contains(word, "/")))
                return fmt::format("{}{}{}", option, home, path);
            return option.empty() ? word : std::string(option) + path;
        }
        return word;
    };
    std::ranges::transform(command.flags, command.flags.begin(), inCopy);
    command.inputs.front() = home + resolvedPath(command.directory, command.inputs.front());
    command.directory = home + fs::path(command.directory).lexically_normal().string();
}

/// Any file may include a header. Where only .cu files change, the others keep their results in the cache.
void redirect(Project& project, const Files& patched, const std::string& home)
{
    const bool onlyUnits = std::ranges::all_of(patched, [&](const auto& file) {
        return std::ranges::count(project.units, file.first, &CompileUnit::path) > 0;
    });
    for (CompileUnit& unit : project.units) {
        if (onlyUnits && !patched.contains(unit.path))
            continue;
        // It finds generated files only from where its source really lies.
        if (Words& overlays = unit.command.overlays; !overlays.empty())
            overlays.insert(overlays.begin(), home);
        else
            redirect(unit.command, home);
    }
}

SourcePatch patchFor(const Request& request, const Snapshot& snapshot, const Finding& finding, Trial& trial)
{
    const Region& bank = *snapshot.modules[finding.place.module].userBank();
    SourcePatch patch(withHostSources(sourcesOf(snapshot), request.paths));
    std::vector<const Allocation*> variables;
    for (const std::string& symbol : finding.symbols) {
        const auto variable = std::ranges::find(bank.allocations, symbol, &Allocation::symbol);
        if (variable == bank.allocations.end())
            throw InputError(shortName(symbol) + " is not in the bank");
        variables.push_back(&*variable);
        if (finding.remedy == Remedy::MoveToGlobal && variable->provenance().mustStayConstant)
            throw InputError(shortName(symbol) + " would compile as __device__, but be read wrongly: code such as "
                                                 "inline ld.const counts on its being in constant memory");
        if (finding.remedy == Remedy::Reorder)
            continue;
        // A template's specialisations have declarations of their own.
        const Edit edit = editOf(Edit::Kind::Remove, *variable);
        for (const Allocation& instance : bank.allocations)
            if (&instance == &*variable ||
                (contains(edit.variable, "<") && edit.appliesTo(demangled(instance.symbol), instance)))
                finding.remedy == Remedy::Delete ? patch.remove(instance) : patch.moveToGlobal(instance);
        std::ranges::move(patch.hostCallsOf(*variable), std::back_inserter(trial.hostCalls));
        // Another architecture may read it, or host code may hand its address to a kernel. One compile cannot tell.
        if (const auto uses = finding.remedy == Remedy::Delete ? patch.usesLeftOf(*variable) : Words(); !uses.empty())
            throw InputError(
                fmt::format("{} is still named at {}. If those uses can go, remove them first; if not, make it "
                            "__device__ instead, which frees as much",
                            shortName(symbol), listed(uses)));
    }
    if (finding.remedy == Remedy::Reorder)
        patch.reorder(variables);
    return patch;
}

/// A kernel with no literals has no such bank, which is a size of 0.
std::optional<Gauge> gaugeIn(const Snapshot& snapshot, const Snapshot& original, const Finding& finding)
{
    const Module& before = original.modules[finding.place.module];
    const auto module = std::ranges::find_if(
        snapshot.modules, [&](const Module& other) { return other.name == before.name && other.arch == before.arch; });
    if (module == snapshot.modules.end())
        return std::nullopt;
    Place place{std::size_t(module - snapshot.modules.begin())};
    if (finding.place.kernel) {
        const std::string name = demangled(before.kernels[*finding.place.kernel].symbol);
        const auto kernel =
            std::ranges::find(module->kernels, name, [](const Function& one) { return demangled(one.symbol); });
        if (kernel == module->kernels.end())
            return std::nullopt;
        place.kernel = kernel - module->kernels.begin();
    }
    for (const Gauge& gauge : gaugesAt(snapshot, place))
        if (gauge.role == finding.role)
            return gauge;
    return Gauge{.place = place, .role = finding.role, .used = 0};
}

void judge(const Snapshot& before, const Snapshot& after, const Finding& finding, Trial& trial)
{
    for (const Unread& unread : after.unread) {
        if (std::ranges::count(before.unread, unread.input, &Unread::input) == 0) {
            trial.summary = fmt::format("The fix fails. {}: {}", unread.input, unread.reason);
            trial.output = unread.output;
            return;
        }
    }
    const std::optional<Gauge> old = gaugeIn(before, before, finding);
    const std::optional<Gauge> now = gaugeIn(after, before, finding);
    if (!now || !now->used) {
        trial.summary = "The patched copy compiles, but gives no size for " + placeLabel(before, finding.place) + ".";
        return;
    }
    trial.after = now->used;
    const bool shrank = !old->used || *now->used < *old->used;
    trial.proven = shrank && now->fit() != Fit::Over;
    trial.summary =
        fmt::format("{} The {} of {} now take {}{}. That is {}.",
                    trial.proven ? "Proven by the compiler."
                    : shrank     ? "It helps, but is not enough."
                                 : "It frees nothing.",
                    roleLabel(finding.role), placeLabel(before, finding.place), bytesText(*now->used),
                    old->used && shrank ? ", which frees " + grouped(*old->used - *now->used) : "", now->text());
    if (const std::optional<Gauge> worst = firstConcern(after); trial.proven && worst->fit() == Fit::Over)
        trial.summary += fmt::format(" {} is still over a limit.", placeLabel(after, worst->place));
}

void run(Request& request, const Snapshot& snapshot, const Finding& finding, const std::stop_token& stop, Trial& trial)
{
    if (finding.remedy == Remedy::None)
        throw InputError("this fix has to be made by hand");
    request.built = nullptr;
    request.details = Details::None;
    if (!snapshot.toolkit || snapshot.coverage.sources + snapshot.commands.size() == 0)
        throw InputError("it needs the sources. Open the project or its .cu file");
    const auto scratch = Cache::scratchFolder();
    const std::string home = scratch->path().toStdString();
    Files patched;
    if (finding.remedy == Remedy::DisableLiterals) {
        request.settings.extraFlags.insert(request.settings.extraFlags.end(),
                                           {"-Xptxas", "--disable-optimizer-constants"});
    } else {
        const SourcePatch patch = patchFor(request, snapshot, finding, trial);
        patched = patch.patchedFiles();
        const fs::path first = fs::absolute(request.paths.front()).lexically_normal();
        SourcePatch::Diff diff = patch.diffFrom(fs::is_directory(first) ? first : first.parent_path());
        trial.root = std::move(diff.root);
        trial.patch = std::move(diff.text);
        copySources(sourcesOf(snapshot), patched, home);
        request.alterProject = [&](Project& project) { redirect(project, patched, home); };
    }
    const SnapshotPtr after = analyze(request, {}, stop);
    if (!after)
        throw InputError("it was stopped");
    judge(snapshot, *after, finding, trial);
    trial.summary = unmirrored(trial.summary, home);
    trial.output = unmirrored(trial.output, home);
}

} // namespace

Finding cureOf(const Edit& edit, const Allocation& variable, std::size_t module)
{
    return {.cure = fmt::format("Trying to {}.", edit.text()),
            .place = {module},
            .symbols = {variable.symbol},
            .remedy = edit.kind == Edit::Kind::Remove ? Remedy::Delete : Remedy::MoveToGlobal};
}

Trial tryCure(Request request, const Snapshot& snapshot, const Finding& finding, const std::stop_token& stop)
{
    Trial trial;
    try {
        run(request, snapshot, finding, stop, trial);
    } catch (const std::runtime_error& error) {
        trial.summary = fmt::format("It could not be tried: {}.", error.what());
    }
    return trial;
}

std::string trialText(const Trial& trial)
{
    return trial.summary + "\n" + trialDetails(trial);
}

std::string trialDetails(const Trial& trial)
{
    std::string text;
    if (!trial.output.empty())
        text += fmt::format("\n{}\n", trimmed(trial.output));
    if (!trial.hostCalls.empty())
        text += "\nHost calls that name it (those to a __device__ variable work as they are):\n";
    for (const std::string& call : trial.hostCalls)
        text += "  " + call + "\n";
    return text;
}

} // namespace cuatlas
