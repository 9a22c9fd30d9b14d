#pragma once

#include "core/model/probe.h"
#include "core/reopen/json_fields.h"

// The parts of a saved report. Each mirrors its writer in core/saved.

namespace cuatlas {

Module moduleFrom(const Fields& fields);
Failure failureFrom(const Fields& fields);
Fatbins fatbinsFrom(const Fields& fields);
Run runFrom(const Fields& fields);

/// `size` is the allocation's.
void readDetails(const Fields& fields, Bytes size, Provenance& provenance);
void readDetails(const Fields& fields, FunctionSource& source);
void readLaunches(const Fields& fields, Function& kernel);

/// `findings` are the report's own.
std::shared_ptr<const AppliedProbe> probeFrom(const Fields& fields, const std::vector<Module>& modules,
                                              const JsonValues& findings, const std::string& storedIn);

} // namespace cuatlas
