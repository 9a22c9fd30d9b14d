#include "core/compiler/trace.h"

#include "core/base/input_error.h"
#include "core/base/preloading.h"
#include "core/base/text.h"
#include "core/compiler/cache.h"
#include "core/compiler/preload_image.h"
#include "core/system/text_file.h"

#include <QTemporaryDir>

#include <cstring>
#include <filesystem>
#include <mutex>

namespace cuatlas {
namespace {

using preload::RecordKind;

/// Takes the next record off the front. Empty at the end, or at one that a full disk has cut.
Words takeRecord(std::string_view& bytes)
{
    std::uint32_t size = 0;
    if (bytes.size() < sizeof size)
        return {};
    std::memcpy(&size, bytes.data(), sizeof size);
    if (size > bytes.size() - sizeof size)
        return {};
    Words fields;
    for (std::string_view rest = bytes.substr(sizeof size, size); !rest.empty();) {
        fields.emplace_back(rest.substr(0, rest.find('\0')));
        rest.remove_prefix(std::min(fields.back().size() + 1, rest.size()));
    }
    bytes.remove_prefix(sizeof size + size);
    return fields;
}

std::map<std::string, std::string> pairsFrom(const Words& fields, std::size_t first)
{
    std::map<std::string, std::string> pairs;
    for (std::size_t index = first; index + 1 < fields.size(); index += 2)
        pairs[fields[index]] = fields[index + 1];
    return pairs;
}

void addTracedCommand(const Words& fields, Journal& journal)
{
    constexpr std::size_t head = 6;
    const std::size_t arguments = fields.size() > head ? parseNumber(fields[4]).value_or(0) : 0;
    const std::size_t variables = fields.size() > head ? parseNumber(fields[5]).value_or(0) : 0;
    if (arguments == 0 || arguments > fields.size() || variables > fields.size() ||
        head + arguments + variables > fields.size())
        return;
    const auto words = fields.begin() + head;
    ShellCommand command{.directory = fields[2],
                         .words = {words, words + std::ptrdiff_t(arguments)},
                         .environment = Environment(),
                         .responseFiles = pairsFrom(fields, head + arguments + variables),
                         .traceId = fields[1]};
    // The name that it was called by matters to clang++, and to a cache that stands in for a compiler.
    const std::string program = std::filesystem::path(fields[3]).filename();
    if (program == "nvcc" || program == "nvlink")
        command.words.front() = fields[3];
    else if (program.ends_with("cache") && !command.words.front().ends_with(program))
        command.words.insert(command.words.begin(), fields[3]);
    for (std::size_t index = head + arguments; index < head + arguments + variables; ++index)
        (*command.environment)[fields[index].substr(0, fields[index].find('='))] = after(fields[index], "=");
    journal.commands.push_back(std::move(command));
}

} // namespace

std::string TracedTool::value(const std::string& key) const
{
    const auto found = values.find(key);
    return found == values.end() ? "" : found->second;
}

const std::set<std::string>& Journal::pathsOf(RecordKind kind) const
{
    static const std::set<std::string> none;
    const auto found = paths.find(kind);
    return found == paths.end() ? none : found->second;
}

Trace::Trace(std::string folder, const Options& options) : Trace(std::move(folder), options, workingLibrary()) {}

Trace::Trace(std::string folder, const Options& options, std::string library)
    : m_folder(std::move(folder)), m_library(std::move(library))
{
    const char* devices = std::getenv("CUDA_VISIBLE_DEVICES");
    Words fields{{char(options.mode)}, options.nvcc, devices != nullptr ? devices : std::string(preload::allDevices)};
    fields.insert(fields.end(), options.overlays.begin(), options.overlays.end());
    std::string settings;
    for (const std::string& field : fields)
        settings.append(field).push_back('\0');
    writeFile(m_folder + preload::settingsFile, settings + '\0');
    writeFile(m_folder + preload::journalFile, {});
}

std::string Trace::workingLibrary()
{
    static std::mutex mutex;
    static std::string library;
    static std::optional<QTemporaryDir> elsewhere;
    const std::scoped_lock lock(mutex);
    const auto isWhole = [](const std::string& path) { return contentsIfAny(path) == preloadImage(); };
    // A library that cannot be loaded would stop each process of the user's build, or make each complain.
    const auto works = [&](const std::string& folder) {
        library = folder + "/" + Cache::keyOf({std::string(preloadImage())}).substr(0, 16) + ".so";
        if (library.find_first_of(" :$") != std::string::npos)
            return false;
        QDir().mkpath(QString::fromStdString(folder));
        if (!isWhole(library))
            writeFile(library, preloadImage());
        const auto scratch = Cache::scratchFolder();
        const Trace trial(scratch->path().toStdString(), {}, library);
        ProcessRequest request{.arguments = {"/bin/sh", "-c", "test -e /"}};
        trial.follow(request);
        return runProcess(request).succeeded() && !trial.journal().paths.empty();
    };
    // A server that the build starts may outlive it and go on loading the library, so the cache comes first.
    if (!isWhole(library) && !works(Cache::folder() + "/preload") &&
        !(elsewhere.emplace().isValid() && works(elsewhere->path().toStdString())))
        library.clear();
    return library;
}

void Trace::follow(ProcessRequest& request) const
{
    if (!isWatching())
        return;
    for (const auto& [name, value] : preloading(m_library))
        request.environment[name] = value;
    request.environment[preload::folderVariable] = m_folder;
    request.withoutVariables.emplace_back(preload::commandVariable);
}

Journal Trace::journal() const
{
    Journal journal;
    const std::string bytes = contentsIfAny(m_folder + preload::journalFile);
    std::string_view rest = bytes;
    for (Words fields = takeRecord(rest); !fields.empty(); fields = takeRecord(rest)) {
        const auto kind = RecordKind(fields[0][0]);
        const bool readsPlaceholder = kind == RecordKind::Read && fields.size() > 1 &&
                                      journal.pathsOf(RecordKind::Placeholder).contains(fields[1]);
        if ((kind == RecordKind::PlaceholderRan || readsPlaceholder) && !journal.placeholderUsedAfter)
            journal.placeholderUsedAfter = journal.commands.size();
        if (kind == RecordKind::Command)
            addTracedCommand(fields, journal);
        else if (kind == RecordKind::Tool && fields.size() > 3)
            journal.tools[fields[1]].push_back(
                {fields[2], int(parseNumber(fields[3]).value_or(1)), pairsFrom(fields, 4)});
        else if (fields.size() > 1)
            journal.paths[kind].insert(std::move(fields[1]));
    }
    return journal;
}

std::string Trace::keptFile(const TracedTool& tool, const std::string& key) const
{
    return contentsIfAny(m_folder + "/" + tool.value(key));
}

} // namespace cuatlas
