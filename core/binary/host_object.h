#pragma once

#include "core/binary/elf.h"
#include "core/model/symbol_graph.h"

// What nvcc puts into a host file beside the device code.

namespace cuatlas {

constexpr std::string_view linkedCodeSection = ".nv_fatbin";
constexpr std::string_view relocatableCodeSection = "__nv_relfatbin";
/// The name that `containerSources` gives to the result of a device link.
constexpr std::string_view deviceLinkSource = "device link";

/// The source's name for each container in `section`, by offset, as far as the host's symbols tell.
std::map<Bytes, std::string> containerSources(const FileSlice& file, const ElfLayout& layout,
                                              const ElfSection& section);

std::optional<HostReferences> readHostReferences(const FileSlice& file, const ElfLayout& layout);

/// An object with all that nvlink reads of a real one, so that a link needs no host compile.
std::string writeHostObject(std::string_view cubin, Arch arch, const HostReferences& references);

} // namespace cuatlas
