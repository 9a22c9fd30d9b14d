#include "sample.h"

#include <fmt/core.h>

#include <random>

using namespace cuatlas::test;

namespace {

/// A project whose size N is one float under or over a limit, and reaches the compiler by a route chosen by chance.
class RandomBuild {
public:
    explicit RandomBuild(unsigned seed) : m_random(seed)
    {
        m_linked = chance(3);
        m_shared = !m_linked && chance(4);
        m_source = Source(pick(std::size_t(Source::Count)));
        m_folder = oneOf({"", "src/"});
        writeSources();
        const std::size_t system = pick(10);
        if (system < 6)
            writeMakefile();
        else if (system < 9)
            writeCMake();
        else
            writeScript();
    }

    /// 65,536 bytes of constants fit, and 49,152 of shared memory.
    void resize(bool over)
    {
        const std::string count = std::to_string((m_shared ? 12288 : m_linked ? 8192 : 16384) + int(over));
        if (m_source == Source::Header)
            sample.write(m_folder + "size.h", "#define N " + count + "\n");
        else if (m_source == Source::Variable)
            sample.variables = {"COUNT=" + count};
        else
            sample.write("COUNT", count + "\n");
    }

    bool chance(std::size_t oneIn) { return pick(oneIn) == 0; }

    Sample sample;
    /// From a clean copy.
    std::string command;
    /// cuatlas cannot ask this build, and must have watched it.
    bool needsRecording = false;

private:
    enum class Source : std::uint8_t { Header, File, Variable, Generated, Count };

    std::size_t pick(std::size_t count) { return m_random() % count; }
    std::string oneOf(const Words& choices) { return choices[pick(choices.size())]; }

    void writeSources()
    {
        const std::string head =
            m_source == Source::Header || m_source == Source::Generated ? "#include \"size.h\"\n" : "";
        const std::string shared =
            "__global__ void k(float* out) { __shared__ float tile[N]; tile[threadIdx.x] = *out; "
            "__syncthreads(); *out = tile[int(out[1])]; }\n";
        sample.write(m_folder + "a.cu", head + (m_shared ? shared : tableSource("a", "N")));
        sample.write(m_folder + "b.cu", tableSource("b", m_linked ? "8192" : "10"));
    }

    /// The shell's words for the flag that gives N, and for what must run first.
    std::string sizeFlag() const
    {
        return m_source == Source::File ? "-DN=`cat COUNT`" : m_source == Source::Variable ? "-DN=${COUNT}" : "";
    }

    std::string generator() const
    {
        return m_source == Source::Generated ? "sed 's/^/#define N /' COUNT >" + m_folder + "size.h" : ":";
    }

    void writeMakefile()
    {
        const std::string flag = m_source == Source::File && chance(2) ? "-DN=$(shell cat COUNT)" : sizeFlag();
        const std::string phase = m_linked ? oneOf({"-dc", "-rdc=true -c"}) : "-c";
        const std::string nvcc = oneOf({"nvcc", "nvcc", "./wrapper", "ccache nvcc", "env nvcc"});
        sample.write("wrapper", "#!/bin/sh\nexec nvcc \"$@\"\n");
        const std::string compile = fmt::format("{} {} {}", nvcc, phase, flag);
        sample.write("inner.mk", fmt::format("all:\n\t@{0} {1}a.cu\n\t@{0} {1}b.cu\n", compile, m_folder));
        const std::string recipe = oneOf({
            fmt::format("{0} {1}a.cu {1}b.cu", compile, m_folder),
            fmt::format("{0} {1}b.cu -o b.o\n\t{0} {1}a.cu -o a.o", compile, m_folder),
            fmt::format("set -e; for f in b a; do {} {}$$f.cu; done", compile, m_folder),
            fmt::format("NVCC_APPEND_FLAGS=\"{3}\" {0} {1} {2}a.cu {2}b.cu", nvcc, phase, m_folder, flag),
            fmt::format("echo {3} {1} >flags\n\t{0} -optf flags {2}a.cu\n\t{0} -optf flags {2}b.cu", nvcc, phase,
                        m_folder, flag),
            oneOf({"$(MAKE)", "@$(MAKE) -s", "cd . && make"}) + " -f inner.mk",
        });
        const std::string link = !m_linked ? ":"
                                           : oneOf({"nvcc -dlink a.o b.o", "nvcc -dlink *.o -o all.obj",
                                                    "ar rc libb.a b.o\n\tnvcc -dlink a.o libb.a",
                                                    "nvcc -lib b.o -o libb.a\n\tnvcc -dlink a.o -L. -lb"});
        sample.write("Makefile", fmt::format("all:\n\t{}\n\t{}\n\t{}\n", generator(), recipe, link));
        command = "make";
    }

    void writeCMake()
    {
        std::string text = "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 80)\nproject(p CUDA)\n";
        text += chance(2) ? fmt::format("file(GLOB sources {}*.cu)\n", m_folder)
                          : fmt::format("set(sources {0}a.cu {0}b.cu)\n", m_folder);
        text += "add_library(p STATIC ${sources})\n";
        if (m_linked)
            text +=
                "set_target_properties(p PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)\n";
        if (m_source == Source::File)
            text += "file(STRINGS COUNT count)\ntarget_compile_definitions(p PRIVATE N=${count})\n";
        if (m_source == Source::Variable)
            text += "target_compile_options(p PRIVATE -DN=$ENV{COUNT})\n";
        if (m_source == Source::Generated) {
            sample.write("generate", "#!/bin/sh\nsed 's/^/#define N /' \"$1\" >size.h\n");
            text += "add_custom_command(OUTPUT size.h COMMAND ${CMAKE_SOURCE_DIR}/generate ${CMAKE_SOURCE_DIR}/COUNT)\n"
                    "target_sources(p PRIVATE size.h)\ntarget_include_directories(p PRIVATE ${CMAKE_BINARY_DIR})\n";
        }
        sample.write("CMakeLists.txt", text);
        command = "cmake -B build " + oneOf({"", "-G Ninja"}) + " && cmake --build build";
    }

    void writeScript()
    {
        sample.write("build.sh",
                     fmt::format("#!/bin/sh -e\n{0}\nnvcc {1} {2} {3}b.cu {3}a.cu\n{4}\n", generator(),
                                 m_linked ? "-dc" : "-c", sizeFlag(), m_folder, m_linked ? "nvcc -dlink a.o b.o" : ""));
        command = "./build.sh";
        needsRecording = true;
    }

    std::mt19937 m_random;
    bool m_linked = false;
    bool m_shared = false;
    Source m_source = Source::Header;
    std::string m_folder;
};

unsigned numberIn(const char* variable, unsigned usual)
{
    const char* text = std::getenv(variable);
    return text != nullptr ? unsigned(std::stoul(text)) : usual;
}

} // namespace

TEST_CASE("check agrees with the real build of random projects, before and after an edit", "[toolkit][random]")
{
    const unsigned first = numberIn("CUATLAS_TEST_FIRST_SEED", 0);
    const unsigned seed = GENERATE_COPY(range(first, first + numberIn("CUATLAS_TEST_SEEDS", 12)));
    RandomBuild project(seed);
    const Sample& sample = project.sample;
    const bool startsOver = project.chance(4);
    const bool records = project.needsRecording || project.chance(5);
    for (const bool over : {startsOver, !startsOver}) {
        project.resize(over);
        const bool isFirst = over == startsOver;
        // What the first build leaves in the project is stale after the edit.
        const Ran real =
            isFirst && records ? sample.build({"sh", "-c", project.command})
            : isFirst && project.chance(3)
                ? sample.shell(project.command)
                : sample.shell("rm -rf ../copy; cp -a . ../copy; cd ../copy; rm -rf build *.o *.a; " + project.command);
        const Ran checked = sample.check();
        CAPTURE(seed, over, records, real.out, real.err, checked.out, checked.err);
        REQUIRE((real.status != 0) == over);
        // A recording that the edit has outdated cannot tell, and must say so.
        if (records && !isFirst && sample.report()["complete"] == false)
            CHECK(checked.status != 0);
        else
            CHECK(checked.status == int(over));
    }
}
