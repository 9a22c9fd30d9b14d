#pragma once

#include "core/base/bytes.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cuatlas {

/// A GPU architecture as nvcc spells it: sm_90a is {90, 'a'}.
struct Arch {
    int number = 0;
    char suffix = '\0';

    /// Accepts "sm_90a", "compute_90a" and "90a".
    static std::optional<Arch> parse(std::string_view text);
    std::string name() const;

    auto operator<=>(const Arch&) const = default;
};

/// What a region holds. The first five are roles of a constant bank.
enum class Role : std::uint8_t {
    User,
    Parameters,
    Literals,
    Addresses,
    Other,
    Initialised,
    Zeroed,
    /// Global memory whose split into initialised and zeroed is not known.
    Unsplit,
    StaticShared,
    Stack,
    /// Static and dynamic together. Only `AtLaunch` has such a region.
    SharedAtLaunch,
};

/// A toolkit release as cubins record it: 122 is 12.2, and 0 is not known.
using ToolkitVersion = int;

/// "12.2" is 122, and anything else 0.
ToolkitVersion parseRelease(std::string_view text);
std::string releaseText(ToolkitVersion version);

constexpr Bytes constantBankLimit = 65536;

// The table of what each architecture means. With no architecture, the rules of sm_70 to sm_89 are assumed.

int userBankNumber(std::optional<Arch> arch);
int literalBankNumber(std::optional<Arch> arch);
Role bankRole(std::optional<Arch> arch, int bank);

/// What the driver keeps ahead of a kernel's parameters. A cubin records its own figure, which wins.
Bytes parameterPrefix(std::optional<Arch> arch, Bytes parameterBytes);
/// Without the driver's prefix.
Bytes parameterLimit(std::optional<Arch> arch, ToolkitVersion toolkit);

/// What a linked cubin counts at the start of a kernel's shared memory, ahead of the user's variables.
Bytes reservedSharedInCubin(std::optional<Arch> arch);
/// Without the reserved bytes.
Bytes staticSharedLimit(std::optional<Arch> arch, ToolkitVersion toolkit);

} // namespace cuatlas
