#include "core/binary/cubin_functions.h"

#include "core/base/limits.h"
#include "core/binary/cubin_regions.h"
#include "core/binary/machine_code.h"
#include "core/model/reach.h"
#include "core/model/recursion.h"
#include "core/model/symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

constexpr std::uint32_t unboundedStack = 0xFFFFFFFF;

/// What .nv.info says of one function.
struct Figures {
    std::optional<std::uint32_t> registers;
    std::optional<std::uint32_t> frame;
    std::optional<std::uint32_t> stack;
};

/// What .nv.info.F says of a kernel.
struct KernelRecords {
    std::optional<Bytes> prefix;
    std::vector<Allocation> parameters;
    std::optional<int> bound;
    std::optional<Dim3> requiredBlock;
};

class FunctionReader {
public:
    FunctionReader(const CubinFile& cubin, const SymbolGraph& graph, Module& module)
        : m_cubin(cubin), m_graph(graph),
          m_reach(graph,
                  [this](SymbolIndex index) {
                      return m_graph[index].kind == Symbol::Kind::DynamicShared || isCommonShared(index);
                  }),
          m_recursion(graph), m_module(module), m_figures(cubin.symbols().size())
    {
        readFigures();
        for (const ElfSection& section : cubin.sections())
            if (const auto name = parseBankName(section.name); name && !name->function.empty())
                m_banks[name->function].emplace(name->bank, &section);
    }

    void read(const ElfSection& text, std::string_view name)
    {
        const std::span<const std::size_t> defined = m_cubin.symbolsIn(text);
        const auto self = std::ranges::find(defined, name, [&](std::size_t i) { return m_cubin.symbols()[i].name; });
        if (self == defined.end())
            throw InputError("damaged: a function has no symbol");
        const bool isKernel = m_cubin.symbols()[*self].isKernel();
        const Figures& figures = m_figures[*self];

        Function function{.symbol = std::string(name), .frame = figures.frame, .codeBytes = text.header.sh_size};
        if (const int inHeader = int(text.header.sh_info >> 24); inHeader != 0)
            function.registers = inHeader;
        if (figures.registers && (isKernel || !function.registers))
            function.registers = plausibleCount(*figures.registers);

        KernelRecords records = readRecords(name);
        function.launchBound = records.bound;
        function.requiredBlock = records.requiredBlock;
        const auto& banks = m_banks[name];
        function.regions.reserve(banks.size() + std::size_t(isKernel));
        for (const auto& [bank, section] : banks)
            function.regions.push_back(bank == 0 ? parameters(section->header.sh_size, records)
                                                 : readBank(m_cubin, *section, *m_module.arch, bank));
        if (isKernel) {
            const auto reached = m_graph.empty() ? std::vector<SymbolIndex>() : m_reach.from(SymbolIndex(*self));
            readStack(text, *self, function);
            readShared(reached, function);
        }
        (isKernel ? m_module.kernels : m_module.deviceFunctions).push_back(std::move(function));
    }

private:
    void readFigures()
    {
        m_cubin.forEachAttribute(m_cubin.section(".nv.info"), [&](Attribute attribute, ByteView value) {
            if (value.size() < 8 || value.at<std::uint32_t>(0) >= m_figures.size())
                return;
            Figures& figures = m_figures[value.at<std::uint32_t>(0)];
            if (attribute == Attribute::Registers)
                figures.registers = value.at<std::uint32_t>(4);
            else if (attribute == Attribute::FrameSize)
                figures.frame = value.at<std::uint32_t>(4);
            else if (attribute == Attribute::StackSize)
                figures.stack = value.at<std::uint32_t>(4);
        });
    }

    KernelRecords readRecords(std::string_view function)
    {
        KernelRecords records;
        const ElfSection* info = m_cubin.section(".nv.info.", function);
        constexpr Bytes parameterRecord = 16;
        records.parameters.reserve(info != nullptr ? std::min<Bytes>(info->header.sh_size / parameterRecord, 64) : 0);
        m_cubin.forEachAttribute(info, [&](Attribute attribute, ByteView value) {
            if (attribute == Attribute::ParameterBank) {
                records.prefix = value.at<std::uint16_t>(4);
            } else if (attribute == Attribute::Parameter || attribute == Attribute::LargeParameter) {
                const auto packed = value.at<std::uint32_t>(8);
                records.parameters.push_back(
                    {.kind = AllocationKind::Parameter,
                     .offset = value.at<std::uint16_t>(6),
                     .size = attribute == Attribute::Parameter ? packed >> 18 : packed & 0xFFFF});
            } else if (attribute == Attribute::MaxThreads || attribute == Attribute::RequiredThreads) {
                records.bound = plausibleCount(volumeOf(value.at<Dim3>(0)));
                if (attribute == Attribute::RequiredThreads)
                    records.requiredBlock = value.at<Dim3>(0);
            } else if (attribute == Attribute::Toolkit) {
                m_module.toolkit = int(value.at<std::uint32_t>(0));
            }
        });
        // They are recorded last first.
        std::ranges::reverse(records.parameters);
        return records;
    }

    Region parameters(Bytes used, KernelRecords& records) const
    {
        // A kernel without parameters records no prefix: its whole bank is the driver's.
        const Bytes prefix = records.prefix.value_or(used);
        for (Allocation& parameter : records.parameters)
            parameter.offset += prefix;
        // The limit is the compiler's. Hand-written PTX can pass it a little, and this code was accepted.
        const Bytes limit = std::max(parameterLimit(m_module.arch, m_module.toolkit), used - std::min(used, prefix));
        return parameterBank(used, prefix, limit, std::move(records.parameters));
    }

    void readStack(const ElfSection& text, std::size_t self, Function& kernel) const
    {
        const std::optional<std::uint32_t> recorded = m_figures[self].stack;
        if (m_cubin.relocatable()) {
            // The link works out the stack. Before it, all that is certain is a kernel that needs none.
            kernel.stackUnbounded = m_recursion.isReachedFrom(SymbolIndex(self));
            if (m_graph[self].calls.empty() && !m_graph[self].callsIndirectly && kernel.frame == 0)
                kernel.stack = 0;
            return;
        }
        // From 12.9 on, whole-program code records a finite stack for recursion. Before sm_70, whose calls we do not
        // decode, a callee's frame that the stack does not cover gives it away.
        const auto uncovered = [&](std::size_t index) { return m_figures[index].frame > recorded.value_or(0); };
        kernel.stackUnbounded = recorded == unboundedStack || calleesRecurse(m_cubin, text, *m_module.arch) ||
                                std::ranges::any_of(m_cubin.symbolsIn(text), uncovered);
        if (!kernel.stackUnbounded)
            kernel.stack = recorded.value_or(0);
    }

    bool isCommonShared(SymbolIndex index) const
    {
        return m_cubin.sections()[m_cubin.symbols()[index].section].name == ".nv_debug.shared";
    }

    /// The kernel's own variables, and in linked code those that it shares with other kernels.
    std::vector<Allocation> sharedVariables(const ElfSection& section, const std::vector<SymbolIndex>& reached) const
    {
        const std::span<const std::size_t> own = m_cubin.symbolsIn(section);
        std::vector<std::size_t> indexes(own.begin(), own.end());
        if (!m_cubin.relocatable())
            for (const SymbolIndex index : reached)
                if (isCommonShared(index))
                    indexes.push_back(index);

        std::vector<Allocation> variables;
        Bytes packedEnd = 0;
        for (const std::size_t index : indexes) {
            const CubinSymbol& symbol = m_cubin.symbols()[index];
            if (!symbol.isVariable() || symbol.entry.st_size == 0)
                continue;
            const Bytes offset = m_cubin.relocatable() ? packedEnd : symbol.entry.st_value;
            variables.push_back(symbolAllocation(std::string(symbol.name), offset, symbol.entry.st_size));
            packedEnd += symbol.entry.st_size;
        }
        return variables;
    }

    void readShared(const std::vector<SymbolIndex>& reached, Function& kernel) const
    {
        const ElfSection* section = m_cubin.section(".nv.shared.", kernel.symbol);
        const Bytes used = section != nullptr ? section->header.sh_size : 0;
        const Bytes reserved = reservedSharedInCubin(m_module.arch);
        Region region =
            sharedMemory(used, !m_cubin.relocatable() && used >= reserved ? reserved : 0,
                         staticSharedLimit(m_module.arch, m_module.toolkit),
                         section != nullptr ? sharedVariables(*section, reached) : std::vector<Allocation>());

        const auto reaches = [&](Symbol::Kind kind) {
            return std::ranges::any_of(reached, [&](SymbolIndex index) { return m_graph[index].kind == kind; });
        };
        if (reaches(Symbol::Kind::DynamicShared))
            kernel.usesDynamicShared = true;
        else if (!m_cubin.relocatable() && section == nullptr)
            kernel.usesDynamicShared = false;
        if (m_cubin.relocatable()) {
            region.certainty = Certainty::AtLeast;
            region.offsetsKnown = false;
        }
        kernel.regions.push_back(std::move(region));
    }

    const CubinFile& m_cubin;
    const SymbolGraph& m_graph;
    Reach m_reach;
    Recursion m_recursion;
    Module& m_module;
    std::vector<Figures> m_figures;
    std::pmr::monotonic_buffer_resource m_memory;
    std::pmr::unordered_map<std::string_view, std::pmr::map<int, const ElfSection*>> m_banks{&m_memory};
};

} // namespace

void readFunctions(const CubinFile& cubin, const SymbolGraph& graph, Module& module)
{
    constexpr std::string_view prefix = ".text.";
    FunctionReader reader(cubin, graph, module);
    module.kernels.reserve(std::size_t(std::ranges::count_if(cubin.symbols(), &CubinSymbol::isKernel)));
    for (const ElfSection& section : cubin.sections())
        if (section.name.starts_with(prefix))
            reader.read(section, section.name.substr(prefix.size()));
}

} // namespace cuatlas
