#pragma once

#include "core/analysis/findings/findings.h"
#include "core/model/launch_rules.h"
#include "core/model/probe.h"

#include <nlohmann/json.hpp>

// How the JSON report spells each enumeration. Scripts rely on these words.

namespace cuatlas {

NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::Binary, "binary"}, {Basis::Predicted, "predicted"}, {Basis::Log, "log"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Space, {{Space::Constant, "constant"},
                                     {Space::Global, "global"},
                                     {Space::Shared, "shared"},
                                     {Space::Local, "local"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Role, {{Role::Other, "other"},
                                    {Role::User, "user"},
                                    {Role::Parameters, "parameters"},
                                    {Role::Literals, "literals"},
                                    {Role::Addresses, "addresses"},
                                    {Role::Initialised, "initialised"},
                                    {Role::Zeroed, "zeroed"},
                                    {Role::Unsplit, "unsplit"},
                                    {Role::StaticShared, "static"},
                                    {Role::Stack, "stack"},
                                    {Role::SharedAtLaunch, "launch"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Certainty, {{Certainty::Exact, "exact"},
                                         {Certainty::AtLeast, "at_least"},
                                         {Certainty::Approximate, "approximate"}})

NLOHMANN_JSON_SERIALIZE_ENUM(AllocationKind, {{AllocationKind::Unknown, "unknown"},
                                              {AllocationKind::Variable, "variable"},
                                              {AllocationKind::Parameter, "parameter"},
                                              {AllocationKind::Padding, "padding"},
                                              {AllocationKind::Reserved, "reserved"},
                                              {AllocationKind::Compiler, "compiler"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Origin, {{Origin::User, "user"},
                                      {Origin::MathLibrary, "math_library"},
                                      {Origin::Curand, "curand"},
                                      {Origin::DeviceRuntime, "device_runtime"},
                                      {Origin::Strings, "strings"},
                                      {Origin::Toolchain, "toolchain"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Linkage, {{Linkage::Unknown, "unknown"},
                                       {Linkage::External, "external"},
                                       {Linkage::Internal, "internal"},
                                       {Linkage::Weak, "weak"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Severity,
                             {{Severity::Note, "note"}, {Severity::Warning, "warning"}, {Severity::Error, "error"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Unread::Cause, {{Unread::Cause::Unreadable, "unreadable"},
                                             {Unread::Cause::Skipped, "skipped"},
                                             {Unread::Cause::BuildFailed, "build_failed"},
                                             {Unread::Cause::NotSeen, "not_seen"},
                                             {Unread::Cause::GuessedFlags, "guessed_flags"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Language, {{Language::Cuda, "cuda"},
                                        {Language::Triton, "triton"},
                                        {Language::Xla, "xla"},
                                        {Language::Numba, "numba"},
                                        {Language::Cupy, "cupy"},
                                        {Language::Julia, "julia"},
                                        {Language::Pytorch, "pytorch"},
                                        {Language::OpenAcc, "openacc"},
                                        {Language::OpenMp, "openmp"}})

NLOHMANN_JSON_SERIALIZE_ENUM(CodeImage::Kind, {{CodeImage::Kind::Other, "other"},
                                               {CodeImage::Kind::Cubin, "cubin"},
                                               {CodeImage::Kind::Ptx, "ptx"},
                                               {CodeImage::Kind::LtoIr, "lto_ir"}})
NLOHMANN_JSON_SERIALIZE_ENUM(CodeObject::Use, {{CodeObject::Use::Loaded, "loaded"},
                                               {CodeObject::Use::DeviceLink, "device_link"},
                                               {CodeObject::Use::WentIntoLink, "went_into_link"},
                                               {CodeObject::Use::Empty, "empty"},
                                               {CodeObject::Use::FoundByScan, "found_by_scan"}})

NLOHMANN_JSON_SERIALIZE_ENUM(DriverFigure, {{DriverFigure::Presence, "presence"},
                                            {DriverFigure::Size, "size"},
                                            {DriverFigure::Offset, "offset"},
                                            {DriverFigure::Constant, "constant bytes"},
                                            {DriverFigure::Shared, "static shared bytes"},
                                            {DriverFigure::Local, "local bytes"},
                                            {DriverFigure::Registers, "registers"},
                                            {DriverFigure::Threads, "most threads in a block"}})

NLOHMANN_JSON_SERIALIZE_ENUM(ReadIndex, {{ReadIndex::Unknown, "unknown"},
                                         {ReadIndex::Fixed, "fixed"},
                                         {ReadIndex::Uniform, "uniform"},
                                         {ReadIndex::PerThread, "per_thread"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Record::Kind, {{Record::Kind::Struct, "struct"},
                                            {Record::Kind::Union, "union"},
                                            {Record::Kind::Lambda, "lambda"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Launch::From, {{Launch::From::Source, "source"},
                                            {Launch::From::JitCache, "jit_cache"},
                                            {Launch::From::Run, "run"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Launch::OptIn, {{Launch::OptIn::None, "none"},
                                             {Launch::OptIn::MaybeElsewhere, "maybe_elsewhere"},
                                             {Launch::OptIn::Known, "known"},
                                             {Launch::OptIn::Unknown, "unknown"}})
NLOHMANN_JSON_SERIALIZE_ENUM(LaunchOutcome, {{LaunchOutcome::Works, "works"},
                                             {LaunchOutcome::Doubtful, "may_fail"},
                                             {LaunchOutcome::Fails, "fails"}})
NLOHMANN_JSON_SERIALIZE_ENUM(LaunchFault::Cause, {{LaunchFault::Cause::EmptySide, "empty_side"},
                                                  {LaunchFault::Cause::Threads, "threads"},
                                                  {LaunchFault::Cause::BlockDepth, "block_depth"},
                                                  {LaunchFault::Cause::GridSide, "grid_side"},
                                                  {LaunchFault::Cause::LaunchBound, "launch_bound"},
                                                  {LaunchFault::Cause::RequiredBlock, "required_block"},
                                                  {LaunchFault::Cause::Registers, "registers"},
                                                  {LaunchFault::Cause::ClusterGrid, "cluster_grid"},
                                                  {LaunchFault::Cause::SharedPastGpu, "shared_past_gpu"},
                                                  {LaunchFault::Cause::OptInPastGpu, "opt_in_past_gpu"},
                                                  {LaunchFault::Cause::SharedPastOptIn, "shared_past_opt_in"},
                                                  {LaunchFault::Cause::SharedWithoutOptIn, "shared_without_opt_in"}})
NLOHMANN_JSON_SERIALIZE_ENUM(MemoryUse::Kind, {{MemoryUse::Kind::Unknown, "unknown"},
                                               {MemoryUse::Kind::Allocation, "allocation"},
                                               {MemoryUse::Kind::Pool, "pool"},
                                               {MemoryUse::Kind::Mapped, "mapped"},
                                               {MemoryUse::Kind::Managed, "managed"},
                                               {MemoryUse::Kind::Array, "array"},
                                               {MemoryUse::Kind::BlockSpare, "block_spare"},
                                               {MemoryUse::Kind::PoolSpare, "pool_spare"},
                                               {MemoryUse::Kind::Context, "context"},
                                               {MemoryUse::Kind::Stack, "stack"},
                                               {MemoryUse::Kind::Code, "code"},
                                               {MemoryUse::Kind::Globals, "globals"},
                                               {MemoryUse::Kind::Loading, "loading"}})

constexpr std::pair<const char*, std::optional<Declaration> FunctionSource::*> usersDeclarations[]{
    {"users_type", &FunctionSource::usersType}, {"users_call", &FunctionSource::usersCall}};

} // namespace cuatlas
