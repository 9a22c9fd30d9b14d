#include "support/catch.h"

#include "core/base/text.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <filesystem>
#include <regex>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

namespace fs = std::filesystem;

const fs::path checkout = CUATLAS_SOURCE_DIR;

/// A folder that looks like a built checkout, with cuatlas on PATH too.
class Reader {
public:
    Reader()
    {
        fs::create_directories(m_temp.path("resources"));
        fs::create_directories(m_temp.path("build"));
        m_temp.copy(checkout / "resources/example", "resources/example");
        fs::create_directory_symlink(CUATLAS_BIN_DIR, m_temp.path("build/bin"));
    }

    /// Runs each line of the page's sh blocks. Each line of a text block must be in the output of the block before it.
    int follow(const std::string& page)
    {
        const std::string text = contentsOf(checkout / page);
        std::string_view block;
        std::string output;
        int commands = 0;
        for (const std::string_view line : linesOf(text)) {
            INFO(std::string(line) + "\n" + output);
            if (line.starts_with("```")) {
                block = line.substr(3);
                output = block == "sh" ? "" : output;
            } else if (block == "text") {
                CHECK(contains(output, line));
            } else if (block == "sh" && line.starts_with("packaging/bootstrap")) {
                // It would start this test again, so CI runs it instead.
                const std::string command(trimmed(line.substr(0, line.find('#'))));
                CHECK_THAT(contentsOf(checkout / ".ci/run"), mentions(command));
            } else if (block == "sh") {
                output += type(std::string(line));
                ++commands;
            }
        }
        return commands;
    }

private:
    std::string type(const std::string& line) const
    {
        // A window stays open until timeout ends it.
        const bool window = contains(line, "# the window");
        constexpr int timedOut = 124;
        const Ran ran =
            run({"bash", "-o", "pipefail", "-c",
                 "export PATH=$PWD/build/bin:$PATH XDG_CONFIG_HOME=$PWD/config QT_QPA_PLATFORM=offscreen; " +
                     std::string(window ? "timeout 3 " : "") + line},
                m_temp.path());
        INFO(ran.out + ran.err);
        if (line.ends_with("# fails"))
            CHECK(ran.status != 0);
        else
            CHECK(ran.status == (window ? timedOut : 0));
        return ran.out + ran.err;
    }

    TempFolder m_temp;
};

std::vector<fs::path> pages()
{
    std::vector<fs::path> all{checkout / "README.md"};
    for (const auto& entry : fs::directory_iterator(checkout / "docs"))
        if (entry.path().extension() == ".md")
            all.push_back(entry.path());
    return all;
}

bool hasHeading(const std::string& page, const std::string& anchor)
{
    return std::ranges::any_of(linesOf(page), [&](std::string_view line) {
        std::string spelled;
        for (const char letter : after(line, "# "))
            if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || contains(" -_", {&letter, 1}))
                spelled += letter == ' ' ? '-' : char(std::tolower(letter));
        return line.starts_with('#') && spelled == anchor;
    });
}

} // namespace

TEST_CASE("the README's commands work", "[manual][toolkit]")
{
    CHECK(Reader().follow("README.md") >= 4);
}

TEST_CASE("the walk from the error to a build that fits goes as it says", "[manual][toolkit]")
{
    CHECK(Reader().follow("docs/walkthrough.md") >= 8);
}

TEST_CASE("the manual's links lead somewhere, and the README lists each page", "[manual]")
{
    const std::regex link(R"(\]\(([^)#:]*)(#([^)]*))?\))");
    for (const fs::path& page : pages()) {
        const std::string text = contentsOf(page);
        for (auto match = std::sregex_iterator(text.begin(), text.end(), link); match != std::sregex_iterator();
             ++match) {
            INFO(page.string() + ": " + match->str());
            const fs::path target = match->str(1).empty() ? page : page.parent_path() / match->str(1);
            REQUIRE(fs::exists(target));
            CHECK((match->str(3).empty() || hasHeading(contentsOf(target), match->str(3))));
        }
        if (page.filename() != "README.md")
            CHECK_THAT(contentsOf(checkout / "README.md"), mentions("](docs/" + page.filename().string() + ") |"));
    }
}
