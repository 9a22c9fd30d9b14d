#pragma once

#include "core/compiler/cache.h"
#include "core/compiler/toolkit.h"
#include "core/system/process.h"

#include <functional>

namespace cuatlas {

class Trace;

struct StepContext {
    const Toolkit& toolkit;
    Cache& cache;
    std::stop_token stop;
};

/// The names in `StepResult::files`.
namespace made {
inline const std::string cubin = "cubin";
inline const std::string ptx = "ptx";
inline const std::string object = "object";
/// The .cudafe1.gpu file.
inline const std::string declarations = "declarations";
/// What nvcc puts into the names of a file's static symbols.
inline const std::string moduleId = "module id";
/// The arrays at the end of the .cudafe1.cpp file.
inline const std::string hostArrays = "host arrays";
} // namespace made

/// One step of the toolchain: its scratch folder, and the result so far.
class Step {
public:
    /// Its tools run in the environment of `command`, and see its overlays. Throws InputError.
    Step(const StepContext& context, const CudaCommand& command);
    ~Step();

    std::string path(const std::string& name = {}) const;
    /// Throws InputError where the tool is cut short.
    ProcessResult run(Words arguments, const std::string& directory);
    /// The commands that nvcc would run with these arguments, with their files in the scratch folder.
    std::vector<Words> planOf(const Words& arguments, const std::string& directory);
    /// What nvcc kept, which it names after the source.
    std::string kept(std::string_view ending) const;
    /// Sets the dependencies to the files that the preprocessor entered, and those that it looked for in vain, since
    /// one of them can come to hide another.
    void dependOn(std::string_view preprocessed);
    /// Whether the dependencies are all that the result goes by.
    bool knowsItsInputs() const;

    StepResult result;

private:
    const StepContext& m_context;
    const CudaCommand& m_command;
    std::unique_ptr<QTemporaryDir> m_scratch;
    std::unique_ptr<Trace> m_trace;
    /// What the tools of nvcc's plan need, besides the command's environment.
    Environment m_variables;
};

/// The result of `make`, unless the cache has one for this command's surroundings and `keyParts`.
StepResult cachedStep(const StepContext& context, const CudaCommand& command, const Words& keyParts,
                      const std::function<void(Step&)>& make);

/// The source, and the files that the line markers of its preprocessed text name. Absolute and sorted.
Words filesIn(std::string_view preprocessed, const CudaCommand& command);

bool isNvlink(const Words& command);
/// Whether the tool, or one that it ran, died of SIGFPE.
bool dividedByZero(const CommandRecord& ran);

CommandRecord recordOf(const ProcessRequest& request, const ProcessResult& result);

} // namespace cuatlas
