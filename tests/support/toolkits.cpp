#include "support/toolkits.h"

#include "core/base/text.h"
#include "core/model/snapshot.h"

#include <QProcess>

#include <cstdlib>
#include <stdexcept>

namespace cuatlas::test {
namespace {

TestToolkit toolkitOf(const std::string& nvcc)
{
    const std::string settings = run({nvcc, "--dryrun", "-dlink", "none.o"}).err;
    const std::string version = mustRun({nvcc, "--version"});
    return {std::string(after(settings, "#$ _HERE_=", "/bin\n")), parseRelease(after(version, "release ", ","))};
}

} // namespace

const TestToolkit& defaultToolkit()
{
    static const TestToolkit toolkit = toolkitOf("nvcc");
    return toolkit;
}

const std::vector<TestToolkit>& allToolkits()
{
    static const std::vector<TestToolkit> toolkits = [] {
        std::vector<TestToolkit> found{defaultToolkit()};
        for (const QString& folder : qEnvironmentVariable("CUATLAS_TEST_TOOLKITS").split(':', Qt::SkipEmptyParts))
            found.push_back(toolkitOf(folder.toStdString() + "/bin/nvcc"));
        return found;
    }();
    return toolkits;
}

Ran run(const std::vector<std::string>& arguments, const std::string& directory, const std::string& input)
{
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(directory));
    const QString program = words.takeFirst();
    process.start(program, words);
    if (!process.waitForStarted(-1))
        throw std::runtime_error("cannot start " + arguments.front());
    process.write(QByteArray::fromStdString(input));
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

std::string mustRun(const std::vector<std::string>& arguments, const std::string& directory)
{
    Ran ran = run(arguments, directory);
    if (ran.status != 0)
        throw std::runtime_error(CommandRecord{arguments}.commandLine() + " failed:\n" + ran.out + ran.err);
    return std::move(ran.out);
}

NoToolkit::NoToolkit()
{
    for (const char* name : {"PATH", "CUDACXX", "CUDA_HOME", "CUDA_PATH", "CUATLAS_NO_TOOLKIT_SEARCH"}) {
        const char* value = std::getenv(name);
        m_saved[name] = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
        setenv(name, "/nonexistent", 1);
    }
}

NoToolkit::~NoToolkit()
{
    for (const auto& [name, value] : m_saved) {
        if (value)
            setenv(name.c_str(), value->c_str(), 1);
        else
            unsetenv(name.c_str());
    }
}

} // namespace cuatlas::test
