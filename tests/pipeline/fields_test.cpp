#include "mapping.h"
#include "support/catch.h"

#include "support/files.h"

#include <fmt/core.h>

#include <array>
#include <random>
#include <set>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

/// Structs and unions T0, T1 and so on, each of which may hold or inherit the earlier ones.
class RandomTypes {
public:
    static constexpr int count = 12;

    explicit RandomTypes(unsigned seed) : m_random(seed)
    {
        for (int type = 0; type < count; ++type)
            addType(type);
    }

    std::string source;
    /// The names of all fields in each type, at any depth.
    std::vector<std::set<std::string>> names{count};

private:
    int below(int limit) { return int(m_random() % unsigned(limit)); }

    void addType(int type)
    {
        const bool isUnion = below(6) == 0;
        std::string base;
        if (!isUnion && !m_structs.empty() && below(4) == 0)
            base = " : " + use(m_structs[below(int(m_structs.size()))], type);
        source += fmt::format("{} {}T{}{} {{\n", isUnion ? "union" : "struct", below(8) == 0 ? "alignas(32) " : "",
                              type, base);
        for (int field = 1 + below(6); field > 0; --field)
            addField(type);
        source += "};\n";
        if (!isUnion)
            m_structs.push_back(type);
    }

    std::string use(int inner, int outer)
    {
        names[outer].insert(names[inner].begin(), names[inner].end());
        return fmt::format("T{}", inner);
    }

    std::string newName(int type) { return *names[type].insert(fmt::format("f{}", m_fields++)).first; }

    void addField(int type)
    {
        constexpr std::array scalars{"char", "short",  "int",    "double", "bool",        "float*",
                                     "int3", "float4", "uchar2", "Mode",   "Pair<short>", "__int128"};
        constexpr std::array dimensions{"", "", "", "[3]", "[2][3]"};
        const int kind = below(10);
        if (kind == 0) {
            source += fmt::format("unsigned {} : {};", newName(type), 1 + below(20));
            source += fmt::format("unsigned char {} : {};\n", newName(type), 1 + below(7));
        } else if (kind == 1) {
            source += fmt::format("union {{ int {};", newName(type));
            source += fmt::format("char {}[7]; }};\n", newName(type));
        } else {
            source += kind < 4 && type > 0 ? use(below(type), type) : scalars[below(scalars.size())];
            source += fmt::format(" {}{};\n", newName(type), dimensions[below(dimensions.size())]);
        }
    }

    std::mt19937 m_random;
    std::vector<int> m_structs;
    int m_fields = 0;
};

/// C++ that has the compiler check a map's fields, and the names of those that it has.
struct FieldChecks {
    std::string code;
    std::set<std::string> names;

    void add(const std::string& type, const Shape& shape, const std::string& path, Bytes start)
    {
        for (const Field& field : shape.record ? shape.record->fields : std::vector<Field>()) {
            const Bytes offset = start + field.offset;
            for (const BitField& bits : field.bitFields) {
                names.insert(bits.name);
                code += fmt::format("BITS({}, {}{}, {}, {});\n", type, path, bits.name, 8 * offset + bits.offset,
                                    bits.bits);
            }
            if (field.isPadding || !field.bitFields.empty())
                continue;
            // The fields of a base class or an anonymous union are named as if they were the holder's own.
            std::string inner = path;
            if (!field.name.empty() && field.name != field.type) {
                names.insert(field.name);
                code += fmt::format("FIELD({}, {}{}, {}, {});\n", type, path, field.name, offset, field.size);
                inner += field.name;
                for (auto dimensions = std::ranges::count(field.type, '['); dimensions > 0; --dimensions)
                    inner += "[0]";
                inner += '.';
            }
            add(type, field.shape, inner, offset);
        }
    }
};

const std::string typesPreamble = "enum class Mode : short { A };\ntemplate <class T> struct Pair { char a; T b; };\n";
const std::string checkMacros = R"(
#include <cstddef>
#include <cstdlib>
#include <cstring>
#define FIELD(T, f, at, size) static_assert(offsetof(T, f) == at && sizeof(((T*)0)->f) == size, #T "." #f)
#define BITS(T, f, at, bits) { static T t; memset(&t, 0, sizeof t); --t.f; for (size_t i = 0; i < 8 * sizeof t; ++i) \
    if ((((unsigned char*)&t)[i / 8] >> i % 8 & 1) != (i >= at && i < at + bits)) abort(); }
)";

} // namespace

TEST_CASE("each field of a random struct is where the compiler puts it", "[fields][toolkit]")
{
    enum class Build : std::uint8_t { Fits, BankOverflows, ParametersOverflow };
    const Build build = GENERATE(Build::Fits, Build::BankOverflows, Build::ParametersOverflow);
    const unsigned seed = GENERATE(range(0U, 3U)) * 3 + unsigned(build);
    const RandomTypes types(seed);
    const bool asParameters = build == Build::ParametersOverflow;
    std::string source = typesPreamble + types.source + "struct Ballast { char bytes[70000]; };\n";
    std::string parameters = asParameters ? "Ballast ballast" : "int n";
    for (int type = 0; type < RandomTypes::count; ++type)
        if (asParameters)
            parameters += fmt::format(", T{0} v{0}", type);
        else
            source += fmt::format("{1} T{0} v{0};\n", type, type < 5 ? "__constant__" : "__device__");
    source += build == Build::BankOverflows ? "__constant__ Ballast ballast;\n" : "";
    source += "__global__ void k(" + parameters + ") {}\n";
    CAPTURE(seed, source);

    const TempFolder folder;
    Request request{.paths = {folder.write("a.cu", source)}, .details = Details::All};
    request.settings.toolkit = allToolkits()[seed / 3 % allToolkits().size()].folder;
    const SnapshotPtr snapshot = mapOf(request);
    const Module& module = snapshot->modules.at(0);
    CHECK(module.refusals.empty() == (build == Build::Fits));

    std::map<std::string, const Allocation*> variables;
    for (const Region& region : asParameters ? module.kernels.at(0).regions : module.regions)
        for (const Allocation& variable : region.allocations)
            variables[variable.provenance().type] = &variable;
    std::string checks;
    for (int type = 0; type < RandomTypes::count; ++type) {
        FieldChecks fields;
        fields.add(fmt::format("T{}", type), variables.at(fmt::format("T{}", type))->provenance().shape, "", 0);
        std::erase_if(fields.names, [](const std::string& name) { return name.size() == 1; });
        CHECK(fields.names == types.names[type]);
        checks += fields.code;
    }
    folder.write("check.cu", checkMacros + typesPreamble + types.source + "int main() {\n" + checks + "}\n");
    mustRun({defaultToolkit().nvcc(), "-w", "check.cu", "-o", "check"}, folder.path());
    mustRun({folder.path("check")});
}

TEST_CASE("a stack names its arrays and its deepest chain of calls", "[fields][toolkit]")
{
    const TempFolder folder;
    const SnapshotPtr snapshot = mapOf(folder.write("a.cu", R"(
#define FILL(a, n) for (int i = 0; i < n; ++i) a[i] = o[i]
__device__ __noinline__ float deep(float* o, int n) { float big[500]; FILL(big, n); return big[int(*o)]; }
__device__ __noinline__ float shallow(float* o, int n) { float few[10]; FILL(few, n); return few[int(*o)]; }
__device__ __noinline__ float middle(float* o, int n) { return deep(o, n) + 1; }
__global__ void k(float* o, int n) {
    float inRegisters[4] = {o[1], o[2], o[3], o[4]}, own[100];
    FILL(own, n);
    *o = own[int(*o)] + shallow(o, n) + middle(o, n) + inRegisters[2];
}
)"));
    const FunctionSource& source = kernelIn(snapshot->modules.at(0), "k").source();
    CHECK(source.deepestCalls == std::vector<std::string>{"_Z6middlePfi", "_Z4deepPfi"});
    REQUIRE(source.locals.size() == 2);
    CHECK(std::pair(source.locals[0].name, source.locals[0].size) == std::pair<std::string, Bytes>("big", 2000));
    CHECK(std::pair(source.locals[1].name, source.locals[1].size) == std::pair<std::string, Bytes>("own", 400));
}

TEST_CASE("the arrays that are named are those that add up to the frame", "[fields][toolkit]")
{
    const TempFolder folder;
    const SnapshotPtr snapshot = mapOf(folder.write("a.cu", R"(__global__ void k(int* o, int n) {
    int inRegisters[64] = {o[1], o[2]}, first[48], second[24];
    for (int i = 0; i < n; ++i) first[o[i]] = second[o[i + 50]] = i;
    *o = inRegisters[1] + first[o[3]] + second[o[4]];
})"));
    const Function& kernel = kernelIn(snapshot->modules.at(0), "k");
    CHECK(kernel.stack == 288);
    REQUIRE(kernel.source().locals.size() == 2);
    CHECK(kernel.source().locals[0].name + kernel.source().locals[1].name == "firstsecond");
}
