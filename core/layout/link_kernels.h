#pragma once

#include "core/layout/link_graph.h"

namespace cuatlas {

/// The kernels of a predicted link, each with what it needs together with all that it calls.
/// `linked` gives the architecture and toolkit. Where there is an `actual` link, its kernels are the ones kept.
std::vector<Function> linkKernels(const std::vector<const ObjectCode*>& objects, const LinkGraph& link,
                                  const Module& linked, const Module* actual);

} // namespace cuatlas
