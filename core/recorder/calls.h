#pragma once

#include "core/recorder/cuda_api.h"

// What each call of the driver means for the record.

namespace cuatlas::recorder {

/// Takes up the driver function that CUPTI calls `name` and numbers `id`. False where it is of no interest.
bool watchCall(std::string_view name, std::uint32_t id);
/// At its entry and at its exit.
void onCall(std::uint32_t id, const ApiCall& call);

enum class Resource : std::uint8_t { ContextEnding = 2, ModuleLoaded = 6, ModuleUnloading = 7 };
void onResource(Resource kind, const ResourceEvent& event);

/// Above the number of every driver function.
constexpr std::uint32_t callIds = 2048;

} // namespace cuatlas::recorder
