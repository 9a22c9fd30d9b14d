#define CATCH_CONFIG_RUNNER
#include "support/catch.h"

#include "support/files.h"
#include "support/session.h"
#include "support/spared_headers.h"

#include <cstdlib>

namespace cuatlas::test {

int runSession(int argc, char** argv)
{
    const TempFolder home;
    setenv("XDG_CACHE_HOME", home.path("cache").c_str(), 1);
    setenv("XDG_CONFIG_HOME", home.path("config").c_str(), 1);
    setenv("XDG_DATA_HOME", home.path("data").c_str(), 1);
    setenv("INCLUDES", withoutSpecialFunctions, 1);
    return Catch::Session().run(argc, argv);
}

} // namespace cuatlas::test
