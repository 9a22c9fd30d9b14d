#include "support/faults.h"

#include "core/base/text.h"
#include "support/toolkits.h"

#include <QDeadlineTimer>
#include <QDir>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <thread>

namespace cuatlas::test {

FaultyToolkit::FaultyToolkit(const std::string& fault, const std::string& argument)
{
    const std::string script =
        fmt::format("#!/bin/sh\nnvcc={0}\ncase \" $* \" in *' {1} '*)\n"
                    "  [ ! -e {2}/broken ] || FAULTY={2} sh -c {3} \"$nvcc\" \"$@\"\n"
                    "esac\nexec \"$nvcc\" \"$@\"\n",
                    shellQuoted(defaultToolkit().nvcc()), argument, shellQuoted(folder()), shellQuoted(fault));
    std::filesystem::permissions(m_folder.write("bin/nvcc", script), std::filesystem::perms::owner_all);
    m_folder.write("broken", "");
}

void FaultyToolkit::mend() const
{
    std::filesystem::remove(m_folder.path("broken"));
}

std::vector<std::string> FaultyToolkit::processes() const
{
    const auto read = [](const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
    };
    std::vector<std::string> names;
    for (const QString& id : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs))
        if (contains(read("/proc/" + id + "/environ"), "FAULTY=" + folder()))
            names.emplace_back(trimmed(read("/proc/" + id + "/comm")));
    return names;
}

bool FaultyToolkit::runs(const std::string& name) const
{
    return std::ranges::count(processes(), name) > 0;
}

bool comesTrue(const std::function<bool()>& condition)
{
    for (const QDeadlineTimer deadline(std::chrono::minutes(1)); !condition();) {
        if (deadline.hasExpired())
            return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
}

} // namespace cuatlas::test
