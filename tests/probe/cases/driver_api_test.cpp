#include "support/catch.h"

#include "core/device/kernel_images.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <QStringList>

using namespace cuatlas;
using test::mustRun;

TEST_CASE("our declarations of the driver are those of cuda.h", "[toolkit]")
{
    const test::TempFolder folder;
    mustRun({test::defaultToolkit().nvcc(), "-std=c++17", "-I", CUATLAS_SOURCE_DIR, "-c", "-x", "c++",
             std::string(CUATLAS_SOURCE_DIR) + "/tests/probe/data/against_cuda_h.cu", "-o", folder.path("out.o")});
}

TEST_CASE("the portable PTX assembles under its older header", "[toolkit]")
{
    REQUIRE_THAT(portableKernelPtx(), mentions(".version 7.0\n.target sm_50\n"));
    const test::TempFolder folder;
    mustRun({test::defaultToolkit().folder + "/bin/ptxas", "-arch=sm_80",
             folder.write("kernels.ptx", portableKernelPtx()), "-o", folder.path("kernels.cubin")});
}

TEST_CASE("the kernels time indexed LDC loads, and carry PTX for newer cards", "[toolkit]")
{
    const test::TempFolder folder;
    const std::string fatbin = folder.write("kernels.fatbin", std::string(kernelFatbin()));
    CHECK_THAT(mustRun({"cuobjdump", "-lptx", fatbin}), mentions(".ptx"));

    int reads = 0;
    for (const QString& line : QString::fromStdString(mustRun({"cuobjdump", "-sass", fatbin})).split('\n')) {
        if (!line.contains("c[0x3]"))
            continue;
        ++reads;
        REQUIRE_THAT(line.toStdString(), mentions(" LDC R") && mentions("c[0x3][R"));
    }
    CHECK(reads > 32);
}

TEST_CASE("cuatlas-probe needs no shared library beyond glibc's")
{
    const std::string dynamic = mustRun({"readelf", "-d", CUATLAS_BIN_DIR "/cuatlas-probe"});
    const QStringList needed = QString::fromStdString(dynamic).split('\n').filter("(NEEDED)");
    REQUIRE_FALSE(needed.isEmpty());
    for (const QString& line : needed)
        CHECK_THAT(line.toStdString(), mentions("[libc.") || mentions("[libm.") || mentions("[libdl.") ||
                                           mentions("[libpthread.") || mentions("[ld-linux"));
}
