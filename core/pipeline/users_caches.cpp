#include "core/pipeline/users_caches.h"

#include <QDir>

namespace cuatlas {

std::vector<JitCache> usersJitCaches()
{
    const auto named = [](const char* variable, const QString& otherwise) {
        return qEnvironmentVariableIsEmpty(variable) ? otherwise : qEnvironmentVariable(variable);
    };
    const QString user = named("LOGNAME", named("USER", QDir::home().dirName()));
    std::vector<JitCache> caches;
    for (const auto& [owner, folder] :
         {std::pair("Triton", named("TRITON_CACHE_DIR", named("TRITON_HOME", QDir::homePath()) + "/.triton/cache")),
          {"torch.compile", named("TORCHINDUCTOR_CACHE_DIR", QDir::tempPath() + "/torchinductor_" + user)},
          {"CuPy", named("CUPY_CACHE_DIR", QDir::homePath() + "/.cupy/kernel_cache")}})
        if (QDir(folder).exists() && !QDir(folder).isEmpty())
            caches.push_back({owner, folder.toStdString()});
    return caches;
}

} // namespace cuatlas
