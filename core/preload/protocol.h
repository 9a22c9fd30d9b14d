#pragma once

#include <array>
#include <string_view>

// What cuatlas and the library that it preloads into a build's processes say to each other. cuatlas makes a folder
// with a settings file. Each process appends records to the journal there, and may keep files beside it.
// A record is a 32-bit length, then fields that each end in a zero byte. The first field is the record's kind.

namespace cuatlas::preload {

/// Names the folder.
constexpr const char* folderVariable = "CUATLAS_TRACE";
/// Set for a compiler and the tools that it starts, to the id of its command.
constexpr const char* commandVariable = "CUATLAS_TRACE_COMMAND";

constexpr const char* journalFile = "/journal";
/// Fields as in a record: the mode, the nvcc to use or nothing, the GPUs that the user can see, and the overlays.
constexpr const char* settingsFile = "/settings";
/// For the GPUs, where the user has not narrowed them.
constexpr std::string_view allDevices = "all";

enum class Mode : char {
    /// The user's own build. Nothing changes; commands and the files that decided them are noted, and outputs kept.
    Observe = 'o',
    /// A configure step or a dry run. Only the files that it reads are noted.
    Script = 's',
    /// A build in our copy. Compiles and links are noted and not run: each leaves a placeholder.
    SkipAll = 'a',
    /// The same, but what the build may need to go on is really made: host code, PTX and cubins.
    SkipCuda = 'c',
    /// All is really made, and only a failure leaves a placeholder.
    SkipNone = 'n',
    /// A compile of ours. The files that it looks for in vain are noted, and it sees the overlays.
    Compile = 'k',
};

enum class RecordKind : char {
    /// Then: id, directory, program, the counts of arguments and of variables, those, and each response file's
    /// absolute path and contents.
    Command = 'C',
    /// A compiler's tool has ended. Then: the command's id, the tool's name, its exit status, and pairs of a `kept`
    /// name and its value.
    Tool = 'T',
    // Each of these has one absolute path.
    Read = 'r',
    Missing = 'm',
    Listed = 'l',
    /// Only its existence or its time was asked for.
    Probed = 'p',
    /// The same, by make or ninja.
    Considered = 'c',
    /// A placeholder that a later step may read for what it should hold, such as PTX.
    Placeholder = 'h',
    PlaceholderRan = 'x',
    /// make, ninja or a CUDA compiler failed in this folder, whatever the command around it then says.
    Failed = 'f',
    /// A static program, whose reads cannot be seen.
    Opaque = 'q',
};

/// What a Tool record can hold.
namespace kept {
constexpr const char* source = "source";
constexpr const char* arch = "arch";
/// Where the PTX lay, which ties a run of ptxas to the run of cicc before it.
constexpr const char* ptxPath = "ptx path";
// The values of these are the names of files in the folder.
constexpr const char* ptx = "ptx";
constexpr const char* cubin = "cubin";
constexpr const char* object = "object";
constexpr const char* declarations = "declarations";
constexpr const char* moduleId = "module id";
constexpr const char* hostArrays = "host arrays";
constexpr const char* lineMarkers = "line markers";
} // namespace kept

/// Where the arrays of the symbols that host code uses begin, in a .cudafe1.cpp file.
constexpr std::string_view hostArraysStart = "((section (\".nvHR";

/// The variables that change what a CUDA compile or device link makes. nvcc.profile adds to the last five.
inline constexpr std::array compilerVariables{
    "PATH",     "LD_LIBRARY_PATH",    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
    "CPATH",    "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX",    "LIBRARY_PATH",      "COMPILER_PATH",
    "INCLUDES", "SYSTEM_INCLUDES",    "CUDAFE_FLAGS",       "PTXAS_FLAGS",       "NVVM_FLAGS"};

} // namespace cuatlas::preload
