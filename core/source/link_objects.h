#pragma once

#include "core/binary/device_code.h"

namespace cuatlas {

/// The relocatable code that a device link for `arch` takes from each unit. Modules are named `name` plus the unit's
/// suffix. Throws InputError.
std::vector<ObjectCode> readLinkObjects(const std::vector<CodeUnit>& units, Arch arch, const std::string& name);

std::vector<const ObjectCode*> pointersTo(const std::vector<ObjectCode>& objects);

} // namespace cuatlas
