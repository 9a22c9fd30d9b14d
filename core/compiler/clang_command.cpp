#include "core/compiler/clang_command.h"

#include "core/base/text.h"

#include <algorithm>

namespace cuatlas {
namespace {

void readClangArchitectures(CudaCommand& command, const std::string& word)
{
    for (const std::string_view name : split(after(word, "="), ",")) {
        const std::optional<Arch> arch = Arch::parse(name);
        if (word.starts_with("--no-"))
            std::erase_if(command.targets, [&](const CodeTarget& target) { return !arch || target.code == arch; });
        else if (!arch)
            command.archKeyword = name;
        else if (std::ranges::count(command.targets, *arch, &CodeTarget::code) == 0)
            command.targets.push_back({*arch, *arch});
    }
}

} // namespace

void readClangArguments(CudaCommand& command, const Words& arguments)
{
    using Phase = CudaCommand::Phase;
    Words words = arguments;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string word = words[index];
        const std::string name = word.substr(0, word.find('='));
        const auto value = [&](std::string_view option) {
            return word != option ? word.substr(option.size()) : index + 1 < words.size() ? words[++index] : "";
        };
        if (word.starts_with('@')) {
            const Words inside = command.readResponseFile(word.substr(1));
            words.insert(words.begin() + std::ptrdiff_t(index) + 1, inside.begin(), inside.end());
        } else if (!word.starts_with('-')) {
            command.inputs.push_back(word);
        } else if (isOneOf(word, {"-c", "-S"})) {
            command.phase = command.phase == Phase::Other ? Phase::Other : Phase::Compile;
        } else if (isOneOf(word, {"-E", "-M", "-MM", "-fsyntax-only", "--cuda-host-only", "--offload-host-only"})) {
            command.phase = Phase::Other;
        } else if (isOneOf(name, {"--cuda-gpu-arch", "--offload-arch", "--no-cuda-gpu-arch", "--no-offload-arch"})) {
            readClangArchitectures(command, word);
        } else if (isOneOf(word, {"-fgpu-rdc", "-fcuda-rdc", "-fno-gpu-rdc"})) {
            command.relocatable = word != "-fno-gpu-rdc";
        } else if (word == "-o") {
            command.output = value("-o");
        } else if (word.starts_with("-x")) {
            command.inputsAreCuda = value("-x") == "cuda";
        } else if (word.starts_with("-I")) {
            command.flags.push_back("-I" + command.includeFolders.emplace_back(value("-I")));
        } else if (word.starts_with("-isystem")) {
            command.flags.insert(command.flags.end(),
                                 {"-isystem", command.includeFolders.emplace_back(value("-isystem"))});
        } else if (word.starts_with("-L")) {
            command.libraryFolders.push_back(value("-L"));
        } else if (word.starts_with("-l")) {
            command.libraries.push_back(value("-l"));
        } else if (isOneOf(word, {"-MF", "-MT", "-MQ", "-MJ", "-Xlinker"})) {
            value(word);
        } else if (word.starts_with("-X") || isOneOf(word, {"-D", "-U", "-include", "-imacros", "-iquote", "-idirafter",
                                                            "-isysroot", "--sysroot", "-target", "-mllvm"})) {
            command.flags.insert(command.flags.end(), {word, value(word)});
        } else if (!word.starts_with("-M") && !word.starts_with("-Wl,") && !word.starts_with("-Wp,-M") &&
                   !isOneOf(name, {"-save-temps", "--save-temps", "-ftime-trace", "-v", "-shared", "-emit-llvm"})) {
            command.flags.push_back(word);
        }
    }
}

} // namespace cuatlas
