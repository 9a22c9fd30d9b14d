#pragma once

#include <string>
#include <string_view>

namespace cuatlas {

/// The probe kernels for every major architecture of the toolkit, with PTX for newer ones.
/// Empty where cuatlas was built with no toolkit.
std::string_view kernelFatbin();

/// The same kernels for a card or a driver that is older than the toolkit.
std::string portableKernelPtx();

} // namespace cuatlas
