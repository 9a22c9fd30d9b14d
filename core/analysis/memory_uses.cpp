#include "core/analysis/memory_uses.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

constexpr Bytes mebibyte = 1 << 20;

std::string roundedText(Bytes size)
{
    if (size < mebibyte)
        return bytesText(size);
    return size < 1024 * mebibyte ? fmt::format("{:.1f} MiB", double(size) / mebibyte)
                                  : fmt::format("{:.2f} GiB", double(size) / 1024 / mebibyte);
}

} // namespace

std::string memoryText(Bytes size)
{
    return bytesText(size) + (size < mebibyte ? "" : " (" + roundedText(size) + ")");
}

std::string_view useKindLabel(MemoryUse::Kind kind)
{
    using Kind = MemoryUse::Kind;
    switch (kind) {
    case Kind::Allocation:
        return "cudaMalloc";
    case Kind::Pool:
        return "memory pools";
    case Kind::Mapped:
        return "cuMemCreate";
    case Kind::Managed:
        return "managed memory";
    case Kind::Array:
        return "CUDA arrays";
    case Kind::BlockSpare:
        return "rounding up to 2 MiB blocks";
    case Kind::PoolSpare:
        return "kept by the pools, not in use";
    case Kind::Context:
        return "context";
    case Kind::Stack:
        return "stack reserve";
    case Kind::Code:
        return "code";
    case Kind::Globals:
        return "module globals";
    case Kind::Loading:
        return "taken with modules";
    case Kind::Unknown:
        break;
    }
    return "unknown";
}

std::string useLabel(const MemoryUse& use)
{
    if (!use.isAllocated())
        return std::string(useKindLabel(use.kind));
    return use.function.empty() ? "an unknown function" : use.function;
}

std::string largestUsesText(const MemoryMoment& moment)
{
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> parts;
    for (const MemoryUse& use : moment.uses)
        if (parts.size() < mostNamed && use.size > 0)
            parts.push_back(fmt::format("{} ({})", useLabel(use), roundedText(use.size)));
    return listed(parts);
}

std::string processLabel(const ProcessMemory& memory)
{
    return memory.process + " on " + memory.gpu + (memory.device != 0 ? fmt::format(" (GPU {})", memory.device) : "");
}

} // namespace cuatlas
