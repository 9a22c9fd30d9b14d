#include "program.h"
#include "support/catch.h"

#include "support/elf_writer.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <fmt/core.h>

#include <filesystem>

using namespace cuatlas::test;

namespace {

constexpr std::uint64_t gibibyte = 1 << 30;
const std::string ptxStart = ".version 8.0\n.target sm_80\n";

/// The kernel ends it after 10 s of work, and gives it no more than 1 GiB.
#ifdef NDEBUG
const std::string cpuCap = "--cpu=10";
#else
const std::string cpuCap = "--cpu=200";
#endif

Ran reportUnderCaps(const std::string& path)
{
    const NoToolkit none;
    return run({"/usr/bin/prlimit", cpuCap, fmt::format("--data={}", gibibyte), cuatlasProgram, "report", path});
}

Ran reportUnderCaps(const TempFolder& folder, const std::string& contents)
{
    return reportUnderCaps(folder.write("input", contents));
}

std::string repeated(const std::string& text, std::size_t count)
{
    std::string all;
    while (count-- > 0)
        all += text;
    return all;
}

/// A cubin whose many symbols all have its one long name.
std::string cubinOfOneName()
{
    const std::string symbol = bytesOf(Elf64_Sym{.st_name = 1, .st_info = STT_OBJECT, .st_shndx = 3, .st_size = 4});
    return elfWith(EM_CUDA, {{.name = ".strtab", .contents = '\0' + std::string(200'000, 'n')},
                             {.name = ".symtab", .contents = repeated(symbol, 100'000), .link = 1},
                             {.name = ".nv.global", .contents = "four"}});
}

std::string cubinOfSymbols(std::size_t count)
{
    return elfWith(EM_CUDA, {{.name = ".symtab", .contents = std::string(count * sizeof(Elf64_Sym), '\0')}});
}

/// Each few characters double what it spells out to: pair<pair<...>, pair<...>>.
std::string doublingName()
{
    std::string name = "_Z1f1PIiiE";
    for (const char previous : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        name += fmt::format("S_IS{0}_S{0}_E", previous);
    return name;
}

/// `pattern`, with each number below `count` in turn for its {0}, and the next for its {1}.
std::string forEachNumber(std::string_view pattern, std::size_t count)
{
    std::string text;
    for (std::size_t index = 0; index < count; ++index)
        text += fmt::format(fmt::runtime(pattern), index, index + 1);
    return text;
}

/// Every kernel calls one function, which names every variable.
std::string ptxOfFan(const std::string& space, std::size_t count)
{
    return ptxStart + forEachNumber(space + " .b8 v{0};\n", count) + ".func all() {\n" +
           forEachNumber("mov.u64 %rd1, v{0};\n", count) + "}\n" +
           forEachNumber(".entry k{0}() {{ call all; }}\n", count);
}

/// Each kernel calls another link of one chain, which ends in `lastBody`.
std::string ptxOfChain(const std::string& lastBody, std::size_t count)
{
    return ptxStart + ".shared .b8 tile;\n.func f0() { " + lastBody + " }\n" +
           forEachNumber(".func f{1}() {{ call f{0}; }}\n.entry k{0}() {{ call f{1}; }}\n", count);
}

} // namespace

TEST_CASE("input past a limit is refused by that limit's name, under caps on memory and time", "[heavy]")
{
    using Make = std::function<std::string()>;
    const auto zeros = [](std::uint64_t size) { return fatbinWith(zstdFrame("", size), size); };
    const auto [message, make] = GENERATE_REF(table<std::string, Make>({
        {"bytes in one cubin or PTX text are past the limit of 2,147,483,647", [&] { return zeros(3 * gibibyte); }},
        {"unpacked bytes from a file of this size are past", [&] { return repeated(zeros(gibibyte), 40); }},
        {"there is not enough memory", [&] { return zeros(3 * gibibyte / 2); }},
        {"in one file are past the limit of 1,000,000", [] { return repeated(fatbinWith(""), 1'000'001); }},
        {"members in one archive are past the limit of 1,000,000",
         [] { return "!<arch>\n" + repeated(fmt::format("{:<48}{:<10}`\n", "a.o/", 0), 1'000'002); }},
        {"bytes in a member's name are past the limit of 4,096",
         [] { return fmt::format("!<arch>\n{:<48}{:<10}`\n{:x<5000}{:<48}{:<10}`\n", "//", 5000, "", "/0", 0); }},
        {"symbols in one cubin are past the limit of 4,000,000", [] { return cubinOfSymbols(4'000'001); }},
        {"bytes in a name are past the limit of 262,144", [] { return cubinWith({std::string(262'145, 'n')}); }},
        {"bytes in a name are past the limit of 262,144",
         [] { return ptxStart + ".global .b8 " + std::string(262'145, 'n') + ";"; }},
        {"point at the same bytes over and over", cubinOfOneName},
        {"by one module's kernels are past the limit of 4,000,000", [] { return ptxOfFan(".shared", 10'000); }},
        {"to what they use are past the limit of 200,000,000",
         [] { return ptxOfChain("mov.u64 %rd1, tile;", 40'000); }},
        {"ends in the middle", [] { return ptxStart + ".entry k() " + std::string(5'000'000, '{'); }},
    }));
    const TempFolder folder;
    const Ran ran = reportUnderCaps(folder, make());
    CHECK_THAT(ran.err, mentions(message));
    CHECK(ran.status == 2);
}

TEST_CASE("a huge file that is no binary is refused before it is read")
{
    const TempFolder folder;
    const std::string path = folder.write("build.log", "ptxas");
    std::filesystem::resize_file(path, 50 * gibibyte);
    CHECK_THAT(reportUnderCaps(path).err, mentions("more than 1 GiB"));
}

TEST_CASE("a huge source is refused before it is compiled", "[toolkit]")
{
    const TempFolder folder;
    const std::string path = folder.write("huge.cu", "int x;");
    std::filesystem::resize_file(path, gibibyte + 1);
    CHECK_THAT(run({cuatlasProgram, "report", path}).err, mentions("more than 1 GiB"));
}

TEST_CASE("endless standard input is refused")
{
    const auto [cap, message] = GENERATE(table<std::uint64_t, std::string>(
        {{4 * gibibyte, "standard input: text of more than 1 GiB"}, {gibibyte / 4, "there is not enough memory"}}));
    const Ran ran =
        run({"sh", "-c", R"(yes | prlimit --data="$1" "$0" report -)", cuatlasProgram, std::to_string(cap)});
    CHECK_THAT(ran.err, mentions(message));
    CHECK(ran.status == 2);
}

TEST_CASE("a text that does not fit into memory is named, and the other inputs are mapped")
{
    const TempFolder folder;
    const std::string path = folder.write("build.log", "ptxas");
    std::filesystem::resize_file(path, gibibyte);
    const Ran ran = run({"/usr/bin/prlimit", fmt::format("--data={}", gibibyte / 4), cuatlasProgram, "report", path,
                         fixture("binaries/whole.so")});
    CHECK_THAT(ran.err, mentions("build.log: there is not enough memory to read it"));
    CHECK(ran.out.starts_with("Cannot tell, only partly seen: 63,906 of 65,536 bytes free"));
}

TEST_CASE("input at a limit, or of a shape that invites endless work, is mapped under the same caps", "[heavy]")
{
    const std::string figures = "\nptxas info : 8 bytes gmem, 64 bytes cmem[3]\n";
    const auto [shown, contents] = GENERATE_REF(table<std::string, std::string>({
        {"nnnnnnnn", cubinWith({std::string(262'144, 'n')})},
        {" f in input", cubinWith({}, {doublingName()})},
        {"The readers of its global variables are not known", ptxOfFan(".global", 10'000)},
        {"unbounded", ptxOfChain("call f0;", 40'000)},
        {"65,472 of 65,536", repeated("ptxas ", 43'000) + figures},
        {"65,472 of 65,536", repeated("\u2018", 5'000'000) + figures},
    }));
    const TempFolder folder;
    const Ran ran = reportUnderCaps(folder, contents);
    CHECK(ran.status == 0);
    CHECK(ran.out.find(shown) != std::string::npos);
}
