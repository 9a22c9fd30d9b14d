#pragma once

#include "core/layout/variable_order.h"
#include "core/ptx/ptx.h"

namespace cuatlas {

/// The module that ptxas would make, with no limit applied. Registers, stack and literals are not known.
ObjectCode predictModule(const Ptx& ptx, const CompileMode& mode);

/// Whether PTX could name shared memory that this cubin leaves unnamed, or tell which kernels use a dynamic array.
bool hasUnnamedSharedMemory(const Module& module);

/// Adds what the PTX knows to the module that ptxas made of it: shared variables, dynamic arrays and recursion.
void completeFromPtx(Module& module, const Ptx& ptx);

/// The map of a file that ptxas refused. `standIn` is the cubin of `withArraysShrunk`, whose constant bank and shared
/// memory are replaced by the predicted ones.
ObjectCode withPredictedArrays(ObjectCode standIn, const ObjectCode& predicted);

} // namespace cuatlas
