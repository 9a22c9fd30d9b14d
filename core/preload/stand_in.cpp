#include "stand_in.h"

#include "journal.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace cuatlas::preload {
namespace {

std::string withEnding(const std::string& path, const std::string& ending)
{
    return path.substr(0, nameOf(path).find('.') == path.npos ? path.npos : path.rfind('.')) + ending;
}

struct Outputs {
    enum class Kind : std::uint8_t { Object, DeviceCode, Archive, Program, Dependencies };

    Kind kind = Kind::Program;
    std::vector<std::string> files;
};

Outputs outputsOf(const Invocation& compiler)
{
    using Kind = Outputs::Kind;
    Outputs outputs;
    std::string ending;
    for (const std::string phase : {"ptx", "cubin", "fatbin", "optix-ir"})
        if (compiler.has({"-" + phase, "--" + phase}))
            ending = "." + phase;
    if (compiler.has({"-M", "-MM", "--generate-dependencies", "--generate-nonsystem-dependencies"})) {
        outputs.kind = Kind::Dependencies;
    } else if (!ending.empty() || compiler.has({"-S", "--cuda-device-only", "--offload-device-only"}) ||
               nameOf(compiler.program) == "nvlink") {
        outputs.kind = Kind::DeviceCode;
    } else if (compiler.has({"-dlink", "--device-link"})) {
        outputs = {Kind::Object, {"a_dlink.o"}};
    } else if (compiler.has({"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w"})) {
        outputs.kind = Kind::Object;
        ending = ".o";
    } else {
        outputs = compiler.has({"-lib", "--lib"}) ? Outputs{Kind::Archive, {"a.a"}} : Outputs{Kind::Program, {"a.out"}};
    }

    const std::string folder = compiler.valueOf({"-odir", "--output-directory"});
    if (const std::string named = compiler.valueOf({"-o", "--output-file"}); !named.empty())
        outputs.files = {named};
    else if (!ending.empty())
        for (const std::string& source : compiler.sources())
            outputs.files.push_back((folder.empty() ? "" : folder + "/") + withEnding(nameOf(source), ending));
    return outputs;
}

/// It tells the journal that it ran, since the build may have wanted something of it.
std::string placeholderProgram()
{
    return std::string("#!/bin/sh\nprintf '\\002\\000\\000\\000") + char(RecordKind::PlaceholderRan) + "\\000' >>\"$" +
           folderVariable + journalFile + "\"\n";
}

void replace(const std::string& path, std::string_view contents, unsigned permissions)
{
    if (path.empty() || path == "-" || path.starts_with("/dev/"))
        return;
    // It may be a link to the user's own file.
    unlink(path.c_str());
    writeContents(path, contents, permissions);
}

[[noreturn]] void leavePlaceholders(const Invocation& compiler, const Outputs& outputs)
{
    using Kind = Outputs::Kind;
    for (const std::string& file : outputs.files) {
        // A linker takes an empty file for an empty script.
        if (outputs.kind == Kind::Program && !compiler.has({"-shared", "--shared"}))
            replace(file, placeholderProgram(), 0777);
        else
            replace(file, outputs.kind == Kind::Archive ? "!<arch>\n" : "", 0666);
        if (outputs.kind == Kind::DeviceCode)
            notePath(RecordKind::Placeholder, AT_FDCWD, file.c_str());
        if (compiler.has({"-MD", "-MMD"}) && !compiler.has({"-MF"}))
            replace(withEnding(file, ".d"), "", 0666);
    }
    replace(compiler.valueOf({"-MF", "--dependency-output"}), "", 0666);
    _exit(0);
}

/// Errors that are thrown away or put in a file are those of a test, as in `$(shell cc -mavx -c t.c 2>/dev/null)`.
bool verdictIsWanted()
{
    struct stat status {};
    return fstat(STDERR_FILENO, &status) != 0 || S_ISREG(status.st_mode) || S_ISCHR(status.st_mode);
}

} // namespace

void standIn(const Invocation& compiler, bool handlesCuda)
{
    using Kind = Outputs::Kind;
    const Outputs outputs = outputsOf(compiler);
    const bool linksObjects = !compiler.operands({".o", ".obj", ".a"}).empty();
    // A host program of one command is as likely a test or a generator as a product, and is quick to make.
    if (!handlesCuda && outputs.kind == Kind::Program && !linksObjects)
        return;
    const bool isNeeded = settings.mode == Mode::SkipNone ||
                          (settings.mode == Mode::SkipCuda && (!handlesCuda || outputs.kind == Kind::DeviceCode));
    const bool isTest = verdictIsWanted() && !linksObjects;
    if (!isNeeded && !isTest)
        leavePlaceholders(compiler, outputs);
    if (isTest)
        return;

    const pid_t child = fork();
    if (child <= 0)
        return;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status != 0)
        leavePlaceholders(compiler, outputs);
    _exit(0);
}

} // namespace cuatlas::preload
