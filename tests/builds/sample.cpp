#include "sample.h"

#include "core/base/text.h"
#include "support/spared_headers.h"

#include <fmt/core.h>

#include <filesystem>

namespace cuatlas::test {

namespace fs = std::filesystem;

Sample::Sample(const std::string& name)
{
    if (name.empty())
        fs::create_directory(path());
    else
        m_folder.copy(fixture("builds/" + name), "project");
}

std::string Sample::path(const std::string& name) const
{
    return m_folder.path(name.empty() ? "project" : "project/" + name);
}

std::string Sample::write(const std::string& name, const std::string& contents) const
{
    std::string file = m_folder.write("project/" + name, contents);
    if (contents.starts_with("#!"))
        fs::permissions(file, fs::perms::owner_all);
    return file;
}

Words Sample::withVariables(const Words& command) const
{
    Words words{"env",
                "-u",
                "DISPLAY",
                "-u",
                "WAYLAND_DISPLAY",
                "CCACHE_DIR=" + outside("ccache"),
                "INCLUDES=" + withoutDeviceLibrary()};
    words.insert(words.end(), variables.begin(), variables.end());
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

Ran Sample::shell(const std::string& line) const
{
    return run(withVariables({"sh", "-c", line}), path());
}

Ran Sample::cuatlas(const Words& arguments) const
{
    Words words = arguments;
    words.insert(words.begin(), cuatlasProgram);
    return run(withVariables(words), path());
}

Ran Sample::check(const Words& arguments) const
{
    Words words = arguments;
    words.insert(words.begin(), "check");
    return cuatlas(words);
}

Json Sample::report(const Words& arguments) const
{
    Words words = arguments;
    words.insert(words.begin(), {"report", "--format", "json"});
    const Ran ran = cuatlas(words);
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return Json::parse(ran.out);
}

Ran Sample::build(const Words& command) const
{
    fs::remove(outside("built.json"));
    Words words = command;
    words.insert(words.begin(), {"build", "-o", outside("built.json"), "--"});
    return cuatlas(words);
}

Json Sample::built() const
{
    REQUIRE(fs::exists(outside("built.json")));
    return Json::parse(contentsOf(outside("built.json")));
}

std::string tableSource(const std::string& name, const std::string& floats)
{
    return fmt::format("__constant__ float table_{0}[{1}];\n"
                       "__global__ void read_{0}(float* out) {{ out[threadIdx.x] = table_{0}[threadIdx.x]; }}\n"
                       "void run_{0}(float* out) {{ read_{0}<<<1, 1>>>(out); }}\n",
                       name, floats);
}

Sizes banksOf(const Json& report)
{
    Sizes sizes;
    for (const Json& module : report.at("modules"))
        for (const Json& region : module.at("regions"))
            if (region.at("role") == "user" && region.at("used").is_number())
                sizes.insert(region.at("used").get<std::int64_t>());
    return sizes;
}

std::int64_t fullestBankOf(const Json& report)
{
    const Sizes sizes = banksOf(report);
    return sizes.empty() ? -1 : *sizes.rbegin();
}

std::int64_t refusedSize(const Ran& build)
{
    const std::string output = build.out + build.err;
    const std::string size(after(output, "too much global constant data (", " "));
    return size.empty() ? 0 : std::stoll(size, nullptr, 16);
}

} // namespace cuatlas::test
