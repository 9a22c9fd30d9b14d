#include "core/source/host_launches.h"

#include "core/base/text.h"
#include "core/compiler/launch_step.h"
#include "core/model/symbols.h"
#include "core/source/host_listing.h"

namespace cuatlas {
namespace {

std::string templateOf(std::string_view symbol)
{
    const std::string name = shortName(symbol);
    return name.substr(0, name.find('<'));
}

/// Host code has a wrapper in place of a device lambda, so its name for such a kernel is another.
bool hasLambdaWrapper(std::string_view hostSymbol)
{
    return contains(hostSymbol, "__nv_dl_") || contains(hostSymbol, "__nv_hdl_");
}

std::optional<Dim3> sidesAt(const HostCall& marker, std::size_t first)
{
    Dim3 sides{};
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const std::optional<std::uint64_t> number = parseNumber(marker.arguments[first + side]);
        if (!number)
            return std::nullopt;
        sides[side] = std::uint32_t(*number);
    }
    return sides;
}

class HostReader {
public:
    HostReader(std::string_view listing, const KernelNames& kernels)
        : m_functions(parseHostListing(listing)), m_kernels(kernels)
    {
        for (const auto& [name, function] : m_functions)
            for (const auto& [number, block] : function.blocks)
                for (const HostCall& call : block.calls)
                    m_callers[call.callee].emplace_back(name, number);
    }

    HostLaunches read()
    {
        m_found.hasMain = m_functions.contains("main");
        for (const auto& [name, function] : m_functions) {
            for (const std::string& symbol : function.stored)
                handOn(symbol);
            for (const auto& [number, block] : function.blocks)
                for (const HostCall& call : block.calls)
                    readCall(name, number, call);
        }
        return std::move(m_found);
    }

private:
    /// How a function or a block comes to run. Of several ways, the surest counts.
    enum class Reach : std::uint8_t { Guarded, FromOutside, FromMain };

    void handOn(std::string_view symbol)
    {
        if (symbol.starts_with("_Z") || !contains(symbol, "."))
            m_found.handedOn.insert(m_kernels.kernelCalled(symbol));
    }

    void readCall(std::string_view function, int block, const HostCall& call)
    {
        constexpr std::string_view dynamicSharedAttribute = "8";
        if (call.callee == launchMarker && call.arguments.size() == 8) {
            addSite(function, block, call);
        } else if (call.callee == "cudaFuncSetAttribute" && call.arguments.size() == 3) {
            if (call.arguments[1] == dynamicSharedAttribute || !parseNumber(call.arguments[1]))
                m_found.optIns[m_kernels.kernelCalled(call.arguments[0])].insert(parseNumber(call.arguments[2]));
        } else if (isOneOf(call.callee,
                           {"cuFuncSetAttribute", "cuKernelSetAttribute", "cudaKernelSetAttributeForDevice"})) {
            m_found.optIns[""].emplace();
        } else if (call.callee.starts_with("cudaGetDeviceProperties") ||
                   isOneOf(call.callee, {"cudaDeviceGetAttribute", "cuDeviceGetAttribute"})) {
            m_found.asksGpu = true;
        } else if (!call.callee.starts_with("cuda")) {
            for (const std::string& argument : call.arguments)
                handOn(argument);
        }
    }

    /// The first call of a kernel after the marker; null where the next marker comes first.
    const HostCall* kernelCallAfter(const HostFunction& function, int start, const HostCall& marker) const
    {
        std::set<int> seen{start};
        std::vector<int> queue{start};
        for (std::size_t turn = 0; turn < queue.size() && function.blocks.contains(queue[turn]); ++turn) {
            const HostBlock& block = function.blocks.at(queue[turn]);
            const HostCall* call = turn == 0 ? &marker + 1 : block.calls.data();
            const HostCall* const end = block.calls.data() + block.calls.size();
            for (; call != end && call->callee != launchMarker; ++call)
                if (m_kernels.mayBeKernel(call->callee))
                    return call;
            if (call == end)
                std::ranges::copy_if(block.next, std::back_inserter(queue),
                                     [&](int next) { return seen.insert(next).second; });
        }
        return nullptr;
    }

    void addSite(std::string_view function, int block, const HostCall& marker)
    {
        const bool namesKernel = marker.arguments[0] != "0B";
        const HostCall* call = namesKernel ? nullptr : kernelCallAfter(m_functions.at(function), block, marker);
        std::string kernel = m_kernels.kernelCalled(call != nullptr ? call->callee : marker.arguments[0]);
        if (kernel.empty())
            return;
        const Reach reach = reachOf(function, block);
        const bool isEarly = function == "main" && precedesOptIns(kernel, block, marker);
        m_found.sites.push_back({std::move(kernel),
                                 {.block = sidesAt(marker, 4),
                                  .grid = sidesAt(marker, 1),
                                  .dynamicShared = parseNumber(marker.arguments[7]),
                                  .file = std::string(call != nullptr ? call->file : ""),
                                  .line = call != nullptr ? call->line : 0,
                                  .isGuarded = reach == Reach::Guarded},
                                 reach == Reach::FromMain,
                                 isEarly});
    }

    bool precedesOptIns(const std::string& kernel, int block, const HostCall& marker)
    {
        for (const auto& [name, number] : m_callers["cudaFuncSetAttribute"])
            for (const HostCall& call : m_functions.at(name).blocks.at(number).calls)
                if (call.callee == "cudaFuncSetAttribute" && !call.arguments.empty() &&
                    m_kernels.kernelCalled(call.arguments[0]) == kernel &&
                    (name != "main" || (number == block && &call < &marker) ||
                     m_functions.at(name).leadsTo(number, block)))
                    return false;
        return true;
    }

    Reach reachOf(std::string_view function, int block)
    {
        if (m_functions.at(function).isGuarded(block))
            return Reach::Guarded;
        const auto [entry, isNew] = m_reaches.try_emplace(function, Reach::Guarded);
        if (!isNew)
            return entry->second;
        // In a whole program, what nothing calls is dead, or is called through a pointer.
        Reach reach = function == "main"                                ? Reach::FromMain
                      : m_callers[function].empty() && !m_found.hasMain ? Reach::FromOutside
                                                                        : Reach::Guarded;
        for (const auto& [caller, number] : m_callers[function])
            if (reach != Reach::FromMain)
                reach = std::max(reach, reachOf(caller, number));
        return entry->second = reach;
    }

    std::map<std::string_view, HostFunction> m_functions;
    const KernelNames& m_kernels;
    std::map<std::string_view, std::vector<std::pair<std::string_view, int>>> m_callers;
    std::map<std::string_view, Reach> m_reaches;
    HostLaunches m_found;
};

} // namespace

KernelNames::KernelNames(const Snapshot& snapshot)
{
    for (const Module& module : snapshot.modules)
        for (const Function& kernel : module.kernels)
            if (const auto [whole, isNew] = m_whole.insert(demangled(kernel.symbol)); isNew)
                m_instances[templateOf(kernel.symbol)].insert(*whole);
}

std::string KernelNames::kernelCalled(std::string_view hostSymbol) const
{
    if (std::string whole = demangled(hostSymbol); m_whole.contains(whole))
        return whole;
    const auto instances = hasLambdaWrapper(hostSymbol) ? m_instances.find(templateOf(hostSymbol)) : m_instances.end();
    return instances != m_instances.end() && instances->second.size() == 1 ? *instances->second.begin() : "";
}

bool KernelNames::mayBeKernel(std::string_view hostSymbol) const
{
    return m_whole.contains(demangled(hostSymbol)) ||
           (hasLambdaWrapper(hostSymbol) && m_instances.contains(templateOf(hostSymbol)));
}

HostLaunches hostLaunchesIn(std::string_view listing, const KernelNames& kernels)
{
    return HostReader(listing, kernels).read();
}

} // namespace cuatlas
