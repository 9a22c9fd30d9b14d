#include "core/compiler/cache.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/cache_entry.h"
#include "core/compiler/cache_eviction.h"
#include "core/compiler/file_hashes.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <QCryptographicHash>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTemporaryFile>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>

namespace cuatlas {
namespace {

std::string resultsFolder()
{
    return Cache::folder() + "/results";
}

/// The ending is the format's version, so that another release's entry is not taken for a damaged one.
std::string entryPath(const std::string& key)
{
    return resultsFolder() + "/" + key + ".2";
}

void fill(QTemporaryFile& file, std::string_view contents)
{
    // Qt has no words for a write that only partly succeeds.
    if (!file.open() || file.write(contents.data(), std::ssize(contents)) != std::ssize(contents) || !file.flush())
        Cache::refuse(std::generic_category().message(errno));
}

/// What a build generated in the cache was written before any compile that reads it.
bool isGenerated(const std::string& path)
{
    return path.starts_with(Cache::folder() + "/projects/");
}

/// An entry holds its own key, so that one that is whole but under another's name is noticed too.
const std::string keyFile = "key";

void writeEntry(const std::string& key, StepResult result)
{
    result.files[keyFile] = key;
    writeFile(entryPath(key), encodeEntry(result));
}

} // namespace

const std::string& StepResult::file(const std::string& name) const
{
    static const std::string none;
    const auto found = files.find(name);
    return found == files.end() ? none : found->second;
}

Cache::Cache() : m_created(std::chrono::system_clock::now()) {}

Cache::~Cache()
{
    if (m_grew)
        evictFrom(folder());
}

std::string Cache::folder()
{
    // Tools print paths in this form, and ours are looked for in what they print.
    return QDir::cleanPath(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/cuatlas")
        .toStdString();
}

std::string Cache::keyOf(const std::vector<std::string>& parts)
{
    QCryptographicHash hash(QCryptographicHash::Blake2b_160);
    hash.addData(QByteArrayView(CUATLAS_VERSION " with absent files"));
    for (const std::string& part : parts) {
        hash.addData(QByteArray::number(qulonglong(part.size())) + ':');
        hash.addData(QByteArrayView(part.data(), qsizetype(part.size())));
    }
    return hash.result().toHex().toStdString();
}

std::string Cache::keyWithContents(const std::string& key, const std::vector<std::string>& dependencies)
{
    std::vector<std::string> parts{key};
    for (const std::string& path : dependencies) {
        const std::scoped_lock lock(m_mutex);
        const auto [entry, isNew] = m_hashOfFile.try_emplace(path);
        if (isNew)
            entry->second = hashOfFile(path);
        parts.push_back(entry->second);
    }
    return keyOf(parts);
}

std::optional<StepResult> Cache::readEntry(const std::string& key) const
{
    const std::string path = entryPath(key);
    // The time of the last use decides what is evicted.
    if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return std::nullopt;
    std::optional<StepResult> result = decodeEntry(contentsIfAny(path));
    if (result && result->file(keyFile) == key) {
        result->files.erase(keyFile);
        return result;
    }
    // It is no fault of the map's, so it stays out of the snapshot.
    if (std::error_code ignored; std::filesystem::remove_all(path, ignored) > 0)
        std::call_once(m_damageTold,
                       [] { qInfo("cuatlas: an entry in %s is damaged, and is made again", folder().c_str()); });
    return std::nullopt;
}

std::vector<std::string> Cache::lastDependencies(const std::string& key) const
{
    return readEntry(key).value_or(StepResult()).dependencies;
}

std::optional<StepResult> Cache::find(const std::string& key)
{
    std::optional<StepResult> result = readEntry(keyWithContents(key, lastDependencies(key)));
    if (result)
        for (CommandRecord& command : result->commands)
            command.cached = true;
    return result;
}

void Cache::store(const std::string& key, const StepResult& result)
{
    const std::string contentKey = keyWithContents(key, result.dependencies);
    // File times come from a clock that lags by up to one timer tick.
    constexpr std::chrono::milliseconds tick(10);
    const auto changed = [&](const std::string& path) {
        return changedSince(path, m_created - tick) && !isGenerated(path);
    };
    try {
        QDir().mkpath(QString::fromStdString(resultsFolder()));
        if (std::ranges::none_of(result.dependencies, changed))
            writeEntry(contentKey, result);
        writeEntry(key, {.dependencies = result.dependencies});
    } catch (const InputError&) {
        // The result is still right; it only has to be made again next time.
        return;
    }
    const std::scoped_lock lock(m_mutex);
    m_grew = true;
}

bool Cache::wasEditedMeanwhile(const std::string& path) const
{
    // A time in the future is from a file server's clock, and tells of no edit.
    const auto changed = changedAt(path);
    return changed > m_created && changed <= std::chrono::system_clock::now() && !isGenerated(path);
}

std::unique_ptr<QTemporaryDir> Cache::scratchFolder()
{
    const QString parent = QString::fromStdString(folder() + "/scratch");
    if (std::error_code error; !std::filesystem::create_directories(parent.toStdString(), error) && error)
        refuse(error.message());
    auto scratch = std::make_unique<QTemporaryDir>(parent + "/XXXXXX");
    if (!scratch->isValid())
        refuse(scratch->errorString().toStdString());
    return scratch;
}

void Cache::requireRoom(const std::string& folder, std::string_view failure)
{
    for (const int error : {ENOSPC, EDQUOT, EFBIG})
        if (const std::string words = std::generic_category().message(error); contains(failure, words))
            refuse(words);
    constexpr off_t room = 1 << 20;
    QTemporaryFile file(QString::fromStdString(folder + "/room"));
    if (const int error = file.open() ? posix_fallocate(file.handle(), 0, room) : errno; error != 0)
        refuse(std::generic_category().message(error));
}

void Cache::refuse(std::string_view cause)
{
    throw InputError(fmt::format("cannot write to the cache folder {} ({}); make room there, or set XDG_CACHE_HOME to "
                                 "another folder",
                                 folder(), cause));
}

void writeFile(const std::string& path, std::string_view contents)
{
    // Not QSaveFile, which waits for the disk: a cache entry that a power cut damages is noticed and made again.
    QTemporaryFile file(QString::fromStdString(path));
    fill(file, contents);
    std::error_code error;
    std::filesystem::rename(file.fileName().toStdString(), path, error);
    if (error)
        Cache::refuse(error.message());
}

} // namespace cuatlas
