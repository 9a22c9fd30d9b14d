// The ways into the recorder: the driver starts it, CUPTI calls it, and a program's own profiler ends it.

#include "core/recorder/calls.h"
#include "core/recorder/journal.h"
#include "core/recorder/loaded_files.h"

#include <dlfcn.h>
#include <glob.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <sstream>
#include <utility>

namespace cuatlas::recorder {
namespace {

constexpr int driverDomain = 1;
constexpr int resourceDomain = 3;
constexpr int cuptiNotReady = 15;
constexpr int secondSubscriber = 39;

std::mutex subscription;
void* cupti = nullptr;
void* subscriber = nullptr;
std::atomic<pid_t> recordedProcess = 0;

template <typename... Arguments>
int callCupti(void* library, const char* name, Arguments... arguments)
{
    const auto call = reinterpret_cast<int (*)(Arguments...)>(library != nullptr ? dlsym(library, name) : nullptr);
    return call != nullptr ? call(arguments...) : cuptiNotReady;
}

/// The one that the program has loaded; null where it has none.
void* programsCupti()
{
    for (const LoadedFile& file : loadedFiles())
        if (file.isNamed("libcupti"))
            return dlopen(file.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    return nullptr;
}

/// First those that pip installs beside the program's CUDA libraries, since the program may load one of them later.
void* findCupti()
{
    if (void* loaded = programsCupti())
        return loaded;
    std::string patterns;
    for (const LoadedFile& file : loadedFiles())
        if (file.isNamed("libcudart") || file.isNamed("libnvrtc"))
            for (const char* place : {"/libcupti.so.*:", "/../../cuda_cupti/lib/libcupti.so.*:"})
                patterns.append(file.path, 0, file.path.rfind('/')).append(place);
    std::istringstream all(patterns + (getenv(cuptiVariable) != nullptr ? getenv(cuptiVariable) : ""));
    void* library = nullptr;
    for (std::string pattern; library == nullptr && std::getline(all, pattern, ':');) {
        glob_t found{};
        if (!pattern.empty() && glob(pattern.c_str(), GLOB_NOCHECK, nullptr, &found) == 0)
            library = dlopen(found.gl_pathv[0], RTLD_LAZY);
        globfree(&found);
    }
    return library;
}

void onEvent(void*, int domain, std::uint32_t id, const void* data)
{
    // Our own questions to the driver come here too. They can load a module, which counts.
    thread_local bool isAsking = false;
    const int error = errno;
    try {
        if (domain == resourceDomain) {
            onResource(Resource(id), *static_cast<const ResourceEvent*>(data));
        } else if (domain == driverDomain && !std::exchange(isAsking, true)) {
            onCall(id, *static_cast<const ApiCall*>(data));
            isAsking = false;
        }
    } catch (const std::exception&) {
        noteTrouble(Trouble::OutOfRoom);
    }
    errno = error;
}

void subscribe()
{
    cupti = findCupti();
    if (cupti == nullptr)
        return noteTrouble(Trouble::NoCupti);
    int result = callCupti(cupti, "cuptiSubscribe", &subscriber, onEvent, nullptr);
    if (result == secondSubscriber)
        return noteTrouble(Trouble::OtherProfiler);
    for (const Resource kind : {Resource::ContextEnding, Resource::ModuleLoaded, Resource::ModuleUnloading})
        if (result == success)
            result = callCupti(cupti, "cuptiEnableCallback", 1U, subscriber, resourceDomain, unsigned(kind));
    for (std::uint32_t id = 1; id < callIds && result == success; ++id)
        if (const char* name = nullptr; callCupti(cupti, "cuptiGetCallbackName", driverDomain, id, &name) == success &&
                                        name != nullptr && watchCall(name, id))
            result = callCupti(cupti, "cuptiEnableCallback", 1U, subscriber, driverDomain, id);
    // CUPTI keeps the last error for whoever asks next.
    callCupti(cupti, "cuptiGetLastError");
    if (const char* name = ""; result != success) {
        callCupti(cupti, "cuptiGetResultString", result, &name);
        noteTrouble(Trouble::CuptiFailed, name);
    }
    recordedProcess = getpid();
    // These look CUPTI's functions up for themselves, so their call never comes to us, and CUPTI does not tell of it.
    if (std::ranges::any_of(loadedFiles(), [](const LoadedFile& it) {
            return it.path.find("/jaxlib/") != std::string::npos || it.isNamed("libproton");
        }))
        std::fputs("cuatlas: JAX's profiler and Triton's Proton cannot start while this process is recorded.\n",
                   stderr);
}

/// CUPTI serves one subscriber, and the program's own comes first. Returns the CUPTI that the program means.
void* giveWay()
{
    const std::scoped_lock lock(subscription);
    if (recordedProcess.exchange(0) == getpid()) {
        callCupti(cupti, "cuptiUnsubscribe", subscriber);
        noteTrouble(Trouble::GaveWay);
        std::fputs("cuatlas: the program starts its own profiler, so the record of this process ends here.\n", stderr);
    }
    return programsCupti();
}

} // namespace
} // namespace cuatlas::recorder

using namespace cuatlas::recorder;

// NOLINTBEGIN(readability-identifier-naming,bugprone-exception-escape): the names are the driver's and CUPTI's
#pragma GCC visibility push(default)
extern "C" {

int InitializeInjection()
{
    static std::once_flag once;
    std::call_once(once, [] {
        const std::scoped_lock lock(subscription);
        if (openJournal())
            subscribe();
    });
    // Anything else would fail the program's own call.
    return 1;
}

// The library is preloaded as well, so a program's calls of these two come here first.

int cuptiSubscribe(void* handle, void* callback, void* data)
{
    return callCupti(giveWay(), "cuptiSubscribe", handle, callback, data);
}

int cuptiSubscribe_v2(void* handle, void* callback, void* data, void* parameters)
{
    return callCupti(giveWay(), "cuptiSubscribe_v2", handle, callback, data, parameters);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,bugprone-exception-escape)
