#pragma once

#include "core/analysis/findings/findings.h"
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
                                    {Role::Stack, "stack"}})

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

} // namespace cuatlas
