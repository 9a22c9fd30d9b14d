#include "support/catch.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/ptx/predict_module.h"

using namespace cuatlas;

namespace {

const std::string ptxHeader = ".version 8.0\n.target sm_80\n.address_size 64\n";

// bool; float4[2048]; int; float4[2047]; uchar3
const std::string scene = ptxHeader + R"(
.visible .const .align 1 .u8 castShadows;
.visible .const .align 16 .b8 spheres[32768];
.visible .const .align 4 .u32 sphereCount = 7;
.visible .const .align 16 .b8 materials[32752] = {1, 2};
.visible .const .align 1 .b8 background[3];
)";

} // namespace

TEST_CASE("one source has the sizes that ptxas gives it in each mode")
{
    const auto sizeWith = [](ToolkitVersion toolkit, bool relocatable) {
        return predictModule(parsePtx(scene), {Arch{80}, toolkit, relocatable}).module.userBank()->used;
    };
    CHECK(sizeWith(130, false) == 65555);
    CHECK(sizeWith(122, true) == 65553);
    CHECK(sizeWith(130, true) == 65528);
    CHECK(predictModule(parsePtx(scene), {Arch{80}, 125, true}).module.userBank()->certainty == Certainty::Approximate);
}

TEST_CASE("PTX as people write it has ptxas's sizes")
{
    // ptxas -v: "76 bytes cmem[3]".
    const std::string text = ptxHeader + "/* two\nlines */ .const .f32 grid[2][3], one; // .const .b8 no[9];\n"
                                         ".const .v4 .f32 vec; .const .u64 open[] = {1, 2, 3}; .const .f16x2 pair;\n"
                                         ".global .texref image;\n";
    const std::string lineEnd = GENERATE("\n", "\r\n");
    const Module module = predictModule(parsePtx(replaced(text, "\n", lineEnd)), {Arch{80}}).module;
    CHECK(module.userBank()->used == 76);
    CHECK(globalBytes(module) == 0);
}

TEST_CASE("damaged PTX is refused with its line")
{
    CHECK_THROWS_WITH(parsePtx(ptxHeader + ".const .b8 a[12"), mentions("line 4"));
    CHECK_THROWS_WITH(parsePtx(ptxHeader + ".entry k() {\n ret;"), mentions("truncated"));
    CHECK_THROWS_AS(parsePtx(ptxHeader + ".const .b64 a[9999999999999][9999999999999];"), InputError);
}

TEST_CASE("a stand-in keeps all but the arrays' sizes and initialisers")
{
    CHECK_THAT(withArraysShrunk(scene, parsePtx(scene)),
               mentions("sphereCount = 7;\n.visible .const .align 16 .b8 materials[1];"));
}
