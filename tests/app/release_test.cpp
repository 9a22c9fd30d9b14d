#include "support/catch.h"

#include "core/base/text.h"
#include "program.h"
#include "support/files.h"

#include <nlohmann/json.hpp>

#include <set>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

std::string released(const std::string& name)
{
    return fixture("releases/90f7a03/" + name);
}

/// As a script would run it, beside what the release saved.
Ran runScript(std::string_view line, const std::string& toolkit = {})
{
    return run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM",
                std::string("PATH=" CUATLAS_BIN_DIR ":") + std::getenv("PATH"), "BIN=" + fixture("binaries"),
                "CASES=" + fixture("cases"), std::string("PROBED=" CUATLAS_SOURCE_DIR) + "/tests/probe/data",
                "TOOLKIT=" + toolkit, "sh", "-c", std::string(line)},
               released(""));
}

/// "/modules/regions/used", whatever the place in each list.
void addFields(const nlohmann::json& json, const std::string& path, std::set<std::string>& fields)
{
    fields.insert(path);
    if (json.is_structured())
        for (const auto& item : json.items())
            addFields(item.value(), json.is_object() ? path + "/" + item.key() : path, fields);
}

std::set<std::string> fieldsOf(const std::string& text)
{
    std::set<std::string> fields;
    addFields(nlohmann::json::parse(text), "", fields);
    return fields;
}

} // namespace

TEST_CASE("each released command still gives its exit status and its JSON fields", "[toolkit]")
{
    const std::string commands = contentsOf(released("commands.txt"));
    REQUIRE(linesOf(commands).size() > 50);
    for (const std::string_view line : linesOf(commands)) {
        const Ran ran = runScript(after(line, " ", " > "), defaultToolkit().folder);
        INFO(line << "\n" << ran.err);
        CHECK(ran.status == line.front() - '0');
        if (const std::string saved(after(line, " > ")); !saved.empty()) {
            std::vector<std::string> lost;
            std::ranges::set_difference(fieldsOf(contentsOf(released(saved))), fieldsOf(ran.out),
                                        std::back_inserter(lost));
            CAPTURE(lost);
            CHECK(lost.empty());
        }
    }
}

TEST_CASE("each released option is still there")
{
    const std::string flags = contentsOf(released("flags.txt"));
    REQUIRE(linesOf(flags).size() == 9);
    for (const std::string_view line : linesOf(flags)) {
        const std::string help = runScript(std::string(line.substr(0, line.find(':'))) + " --help").out;
        const std::vector<std::string_view> words = split(help, " ,\n");
        for (const std::string_view flag : split(after(line, ":"), " ")) {
            INFO(line.substr(0, line.find(':')) << " " << flag);
            CHECK(std::ranges::count(words, flag) > 0);
        }
    }
}

TEST_CASE("the released probe file is read whole")
{
    CHECK(runCuatlas({"probe", released("probe.json"), "--format", "json"}).out == contentsOf(released("probe.json")));
}
