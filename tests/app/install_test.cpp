#include "support/catch.h"

#include "core/base/text.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <array>
#include <filesystem>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

struct Installed {
    Installed() { mustRun({"cmake", "--install", std::string(CUATLAS_BIN_DIR) + "/..", "--prefix", prefix}); }

    TempFolder temp;
    std::string prefix = temp.path("my prefix");
};

} // namespace

TEST_CASE_METHOD(Installed, "an installed cuatlas maps the example, and CMake finds it", "[install]")
{
    CHECK(mustRun({prefix + "/bin/cuatlas", "report", "--example"}, temp.path()).starts_with("Fits"));
    temp.write("user/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(user NONE)\n"
                                      "find_package(cuatlas 0.1 REQUIRED)\n"
                                      "if(NOT TARGET cuatlas::cuatlas OR NOT COMMAND cuatlas_check)\n"
                                      "message(FATAL_ERROR missing)\nendif()\n");
    CHECK(run({"cmake", "-S", "user", "-B", "built", "-DCMAKE_PREFIX_PATH=" + prefix}, temp.path()).status == 0);
}

TEST_CASE_METHOD(Installed, "the man page and bash's completion know each command and its options", "[install]")
{
    const std::string page = replaced(mustRun({"gzip", "-dc", prefix + "/share/man/man1/cuatlas.1.gz"}), "\\-", "-");
    const auto completions = [&](std::vector<std::string> words) {
        words.insert(words.begin(),
                     {"bash", "-c",
                      R"(. "$0/share/bash-completion/completions/cuatlas"; COMP_WORDS=(cuatlas "$@"); COMP_CWORD=$#
                         _cuatlas "$0/bin/cuatlas" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[@]}")",
                      prefix});
        return mustRun(words);
    };
    using Row = std::pair<std::string, std::string>;
    for (const auto& [command, option] :
         {Row{"report", "--watch"}, Row{"check", "--budget"}, Row{"diff", "--output"}, Row{"what-if", "--retype"},
          Row{"try", "--finding"}, Row{"compare", "--with"}, Row{"probe", "--ssh"}}) {
        CHECK_THAT(page, mentions(".SS \"cuatlas " + command));
        CHECK_THAT(page, mentions(option));
        CHECK(completions({command.substr(0, 3)}) == command);
        CHECK(completions({command, option.substr(0, option.size() - 1)}) == option);
    }
    CHECK(completions({"report", "--format", "h"}) == "html");
}

TEST_CASE_METHOD(Installed, "the command line loads no GUI library, and says what a window or a picture lacks",
                 "[install]")
{
    const std::string cuatlas = prefix + "/bin/cuatlas";
    const auto guiLibrariesOf = [](const std::string& path) {
        const std::string libraries = mustRun({"ldd", path});
        return std::ranges::count_if(std::array{"Qt6Gui", "Qt6Widgets", "Qt6Charts"},
                                     [&](const char* name) { return contains(libraries, name); });
    };
    CHECK(guiLibrariesOf(cuatlas) == 0);
    CHECK(guiLibrariesOf(cuatlas + "-window") == 3);
    const std::string input = fixture("binaries/sample.o");
    mustRun({cuatlas, "report", input, "-o", temp.path("map.png")});

    std::filesystem::remove(cuatlas + "-window");
    for (const char* format : {"text", "json", "csv", "markdown", "html"})
        CHECK(run({cuatlas, "report", input, "--format", format}).status == 0);
    for (const Ran& ran :
         {run({cuatlas, "report", input, "--format", "svg"}), run({"env", "DISPLAY=:0", cuatlas, input})}) {
        CHECK(ran.status == 2);
        CHECK_THAT(ran.err, mentions("cuatlas-window, which is not installed"));
    }
}
