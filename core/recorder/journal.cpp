#include "core/recorder/journal.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <unordered_map>

namespace cuatlas::recorder {
namespace {

Journal* mappedJournal = nullptr;

[[gnu::destructor]] void noteEnd()
{
    if (mappedJournal != nullptr)
        mappedJournal->lastSeen = now();
}

} // namespace

const std::string& runFolder()
{
    // Nothing here is ever destroyed, since a program calls the driver until its very end.
    static const std::string& folder =
        *new std::string(getenv(folderVariable) != nullptr ? getenv(folderVariable) : "");
    return folder;
}

bool mayWrite(std::size_t size)
{
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

bool openJournal()
{
    std::string path = runFolder() + "/" + std::string(journalPrefix) + "XXXXXX";
    const int file = runFolder().empty() || !mayWrite(sizeof(Journal)) ? -1 : mkostemp(path.data(), O_CLOEXEC);
    if (file < 0)
        return false;
    // On a full disk, a write to a hole in the file would end the program.
    void* const memory = posix_fallocate(file, 0, sizeof(Journal)) == 0
                             ? mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                             : MAP_FAILED;
    close(file);
    if (memory == MAP_FAILED)
        return false;
    mappedJournal = static_cast<Journal*>(memory);
    mappedJournal->start = mappedJournal->lastSeen = now();
    mappedJournal->texts.add('\0');
    mappedJournal->program = stored(program_invocation_short_name);
    for (std::uint32_t kind = 0; kind < memoryKinds; ++kind)
        mappedJournal->sites.add({MemoryKind(kind)});
    return true;
}

Journal& journal()
{
    return *mappedJournal;
}

Text stored(std::string_view text)
{
    static std::mutex& mutex = *new std::mutex;
    static auto& known = *new std::unordered_map<std::string_view, Text>;
    const std::scoped_lock lock(mutex);
    if (const auto found = known.find(text); found != known.end())
        return found->second;
    auto& texts = journal().texts;
    if (text.size() >= texts.items.size() - texts.count)
        return 0;
    const Text at = texts.count;
    text.copy(&texts.items[at], text.size());
    texts.count += Text(text.size()) + 1;
    return known[{&texts.items[at], text.size()}] = at;
}

void noteTrouble(Trouble trouble, std::string_view detail)
{
    Trouble none = Trouble::None;
    if (std::atomic_ref(journal().trouble).compare_exchange_strong(none, trouble))
        journal().troubleDetail = stored(detail);
}

Microseconds now()
{
    return Microseconds(std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1));
}

} // namespace cuatlas::recorder
