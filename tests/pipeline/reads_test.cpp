#include "mapping.h"
#include "support/catch.h"

#include "core/analysis/findings/findings.h"
#include "core/base/text.h"
#include "support/files.h"

using namespace cuatlas;
using namespace cuatlas::test;

// docs/reads.md says how a GPU confirmed what is expected here.

TEST_CASE("a read is called uniform only where a warp shares its index", "[reads][toolkit]")
{
    const std::string flag = GENERATE("-O3", "-rdc=true");
    const std::string path = fixture("advice/reads.cu");
    const std::string text = contentsOf(path);
    for (const TestToolkit& toolkit : allToolkits()) {
        Request request{.paths = {path}, .link = flag == "-rdc=true", .details = Details::All};
        request.settings.toolkit = toolkit.folder;
        request.settings.extraFlags = {flag};
        const SnapshotPtr snapshot = mapOf(request);
        const Region& bank = *std::ranges::find(snapshot->modules, false, &Module::relocatable)->userBank();
        CHECK(bank.allocations.size() == 19);
        for (const Allocation& table : bank.allocations) {
            CAPTURE(toolkit.version, flag, table.symbol);
            const ConstantRead* read = dearestRead(table.provenance());
            REQUIRE(read != nullptr);
            if (table.symbol.starts_with("split"))
                CHECK(read->index > ReadIndex::Uniform);
            else
                CHECK(read->index == (table.symbol.starts_with("fixed")     ? ReadIndex::Fixed
                                      : table.symbol.starts_with("uniform") ? ReadIndex::Uniform
                                                                            : ReadIndex::PerThread));
            CHECK(read->inLoop == (table.symbol == "uniform_counter"));
            REQUIRE(read->line > 0);
            CHECK(contains(linesOf(text).at(read->line - 1),
                           table.symbol.ends_with("in_call") ? "table[" : table.symbol + "["));
        }
    }
}

TEST_CASE("the first fix is the one that was timed on a GPU", "[reads][toolkit]")
{
    using Symbols = std::vector<std::string>;
    const auto [name, timed] = GENERATE(table<std::string, Symbols>({{"centres", {"centres"}},
                                                                     {"charges", {"atoms"}},
                                                                     {"checksum", {"high", "low"}},
                                                                     {"cipher", {"box"}},
                                                                     {"convolution", {"corrections"}},
                                                                     {"palette", {"palette"}},
                                                                     {"polynomial", {"scales"}},
                                                                     {"search", {"edges"}},
                                                                     {"species", {"species"}},
                                                                     {"spheres", {"materials"}},
                                                                     {"stencil", {"gains"}},
                                                                     {"sweep", {"scattered"}}}));
    CAPTURE(name);
    const SnapshotPtr snapshot = mapOf(fixture("moves/" + name + ".cu"), "sm_90");
    CHECK(findingsOf(*snapshot).at(0).symbols == timed);
}
