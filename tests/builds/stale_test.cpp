#include "sample.h"
#include "support/faults.h"

#include <QProcess>

using namespace cuatlas::test;

TEST_CASE("a change to anything that decided the build is noticed", "[toolkit]")
{
    struct Change {
        std::string sample;
        std::string before;
        std::string edit;
        Words variables;
    };
    const std::string small = "CPLUS_INCLUDE_PATH=small";
    const Change change = GENERATE_COPY(values<Change>({
        {"stale-make", "", "echo 20000 >SIZE"},
        {"stale-make", "", "", {"N=20000"}},
        {"stale-make", "", "echo 'N = 20000' >local.mk"},
        {"stale-cmake", "", "echo 20000 >SIZE"},
        {"stale-cmake", "", "", {"TABLE_N=20000"}},
        {"stale-cmake", "", "echo 'set(N 20000)' >local.cmake"},
        {"stale-cmake", "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
         "echo '\n' 'target_compile_options(p PRIVATE -UN -DN=20000)' >>CMakeLists.txt"},
        {"stale-compile", "", "echo '#define N 20000' >local.h"},
        {"stale-compile", "", "cp big/n.h ."},
        {"stale-compile", "", "", {"CPLUS_INCLUDE_PATH=big"}},
        {"stale-generated", "make", "echo 20000 >size.txt"},
        {"stale-build-folder", "cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && ninja -C build",
         "echo '__constant__ float more[20000];' >more.cu"},
    }));
    INFO(change.sample + ": " + change.edit);
    Sample sample(change.sample);
    sample.variables = {small};
    REQUIRE(sample.shell(change.before).status == 0);
    REQUIRE(sample.check().status == 0);
    REQUIRE(sample.shell(change.edit).status == 0);
    sample.variables.insert(sample.variables.end(), change.variables.begin(), change.variables.end());
    CHECK(sample.check().status == 1);
    CHECK(fullestBankOf(sample.report()) == 80000);
}

TEST_CASE("--watch follows what make reads, and a source in a new folder", "[toolkit]")
{
    const Sample sample;
    sample.write("SIZE", "100\n");
    sample.write("src/a.cu", tableSource("a", "N"));
    sample.write("Makefile", "all:\n\tnvcc -DN=$(shell cat SIZE) -c $(wildcard src/*.cu src/*/*.cu)\n");
    QProcess watch;
    watch.start(QString::fromStdString(cuatlasProgram), {"report", "--watch", QString::fromStdString(sample.path())});
    QByteArray printed;
    const auto prints = [&](const char* text) {
        return comesTrue([&] {
            watch.waitForReadyRead(20);
            return (printed += watch.readAllStandardOutput()).contains(text);
        });
    };
    CHECK(prints("65,136 of 65,536"));
    sample.write("SIZE", "200\n");
    CHECK(prints("64,736 of 65,536"));
    sample.write("src/new/b.cu", tableSource("b", "20000"));
    CHECK(prints("14,464 bytes over"));
    watch.terminate();
    CHECK(watch.waitForFinished());
}
