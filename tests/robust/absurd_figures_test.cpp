#include "support/catch.h"

#include "core/binary/cubin.h"
#include "core/log/log.h"
#include "core/ptx/ptx.h"
#include "core/reopen/json_reader.h"
#include "core/saved/json_report.h"
#include "support/elf_writer.h"
#include "support/files.h"

#include <sstream>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

/// The report works out the findings, which divide by a warp's registers.
void checkRegistersStayUnknown(const Snapshot& snapshot)
{
    std::ostringstream saved;
    writeJsonReport(saved, snapshot);
    const Snapshot reopened = parseJsonReport(saved.view());
    REQUIRE_FALSE(reopened.modules.at(0).kernels.empty());
    for (const Function& kernel : reopened.modules.at(0).kernels)
        CHECK_FALSE(kernel.registers.has_value());
}

} // namespace

TEST_CASE("a cubin's absurd count of registers is not known")
{
    const std::uint32_t registers = GENERATE(0x0800'0000U, 0x5000'0000U, 0xFFFF'FFFFU);
    std::string bytes = contentsOf(fixture("binaries/abi8.cubin"));
    // The record's header is followed by a symbol's index and the count.
    const std::string_view header("\x04\x2F\x08\x00", 4);
    for (std::size_t at = bytes.find(header); at != std::string::npos; at = bytes.find(header, at + 1))
        bytes.replace(at + 8, 4, bytesOf(registers));
    checkRegistersStayUnknown({.modules = {readCubin(bytes).code.module}});
}

TEST_CASE("a log's absurd count of registers is not known")
{
    const std::string registers = GENERATE("134217728", "4294967295", "4294967304");
    checkRegistersStayUnknown({.modules = readLog("ptxas info : Compiling entry function 'blur' for 'sm_90'\n"
                                                  "ptxas info : Used " +
                                                  registers + " registers, 512 bytes smem\n")});
}

TEST_CASE("an absurd launch bound does not wrap round")
{
    const auto boundOf = [](const std::string& sizes) {
        return parsePtx(".version 8.0\n.target sm_80\n.address_size 64\n.entry blur() .maxntid " + sizes + " { ret; }")
            .kernels.at(0)
            .launchBound;
    };
    CHECK(boundOf("16, 8, 1") == 128);
    CHECK_FALSE(boundOf("65536, 65537, 1").has_value());
}
