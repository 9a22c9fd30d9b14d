#include "ui/state/preferences.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace cuatlas {
namespace {

constexpr int format = 1;
constexpr int mostRecent = 8;

QStringList themeNames()
{
    return {"system", "light", "dark"};
}

/// A path cannot be a key, since QSettings reads its slashes as groups.
QString projectKey(const std::string& project)
{
    const QByteArray path = QFileInfo(QString::fromStdString(project)).canonicalFilePath().toUtf8();
    return "project-" + QCryptographicHash::hash(path, QCryptographicHash::Sha256).toHex().left(16) + "/";
}

QStringList toList(const std::vector<std::string>& items)
{
    QStringList list;
    for (const std::string& item : items)
        list << QString::fromStdString(item);
    return list;
}

std::vector<std::string> fromList(const QVariant& list)
{
    std::vector<std::string> items;
    for (const QString& item : list.toStringList())
        items.push_back(item.toStdString());
    return items;
}

QString commandKey(const std::string& project, CommandUse use)
{
    return projectKey(project) + (use == CommandUse::Build ? "command" : "program");
}

} // namespace

Preferences::Preferences() : m_file(QSettings::IniFormat, QSettings::UserScope, "cuatlas", "cuatlas")
{
    if (!m_file.contains("format"))
        m_file.setValue("format", format);
}

QList<QStringList> Preferences::recent() const
{
    QList<QStringList> items;
    for (int i = 0; i < mostRecent; ++i)
        if (const QStringList paths = m_file.value("recent/" + QString::number(i)).toStringList(); !paths.isEmpty())
            items << paths;
    return items;
}

void Preferences::addRecent(const QStringList& paths)
{
    QList<QStringList> items = recent();
    items.removeAll(paths);
    items.prepend(paths);
    for (int i = 0; i < mostRecent && i < items.size(); ++i)
        m_file.setValue("recent/" + QString::number(i), items[i]);
}

bool Preferences::trusts(const QString& folder) const
{
    return m_file.value("trusted").toStringList().contains(QFileInfo(folder).canonicalFilePath());
}

void Preferences::trust(const QString& folder)
{
    if (!trusts(folder))
        m_file.setValue("trusted", m_file.value("trusted").toStringList() << QFileInfo(folder).canonicalFilePath());
}

BuildSettings Preferences::settingsOf(const std::string& project) const
{
    const QString key = projectKey(project);
    const auto text = [&](const char* name) { return m_file.value(key + name).toString().toStdString(); };
    BuildSettings settings{.toolkit = text("toolkit"),
                           .configuration = text("configuration"),
                           .preset = text("preset"),
                           .targets = fromList(m_file.value(key + "targets")),
                           .extraFlags = fromList(m_file.value(key + "flags")),
                           .variables = fromList(m_file.value(key + "variables")),
                           .consent = m_file.value(key + "mayBuild").toBool() ? BuildConsent::Given : BuildConsent::Ask,
                           .ignoreRecording = m_file.value(key + "ignoreRecording").toBool(),
                           .ignoreProject = m_file.value(key + "ignoreProject").toBool()};
    for (const std::string& name : fromList(m_file.value(key + "architectures")))
        if (const std::optional<Arch> arch = Arch::parse(name))
            settings.architectures.push_back(*arch);
    return settings;
}

void Preferences::setSettingsOf(const std::string& project, const BuildSettings& settings)
{
    const QString key = projectKey(project);
    QStringList architectures;
    for (const Arch arch : settings.architectures)
        architectures << QString::fromStdString(arch.name());
    m_file.setValue(key + "path", QString::fromStdString(project));
    m_file.setValue(key + "toolkit", QString::fromStdString(settings.toolkit));
    m_file.setValue(key + "architectures", architectures);
    m_file.setValue(key + "configuration", QString::fromStdString(settings.configuration));
    m_file.setValue(key + "preset", QString::fromStdString(settings.preset));
    m_file.setValue(key + "targets", toList(settings.targets));
    m_file.setValue(key + "flags", toList(settings.extraFlags));
    m_file.setValue(key + "variables", toList(settings.variables));
    m_file.setValue(key + "mayBuild", settings.consent == BuildConsent::Given);
    m_file.setValue(key + "ignoreRecording", settings.ignoreRecording);
    m_file.setValue(key + "ignoreProject", settings.ignoreProject);
}

QString Preferences::commandOf(const std::string& project, CommandUse use) const
{
    return m_file.value(commandKey(project, use)).toString();
}

void Preferences::setCommandOf(const std::string& project, CommandUse use, const QString& command)
{
    m_file.setValue(commandKey(project, use), command);
}

ThemeChoice Preferences::theme() const
{
    return ThemeChoice(std::max<qsizetype>(themeNames().indexOf(m_file.value("theme").toString()), 0));
}

void Preferences::setTheme(ThemeChoice theme)
{
    m_file.setValue("theme", themeNames().at(int(theme)));
}

QString Preferences::editor() const
{
    return m_file.value("editor").toString();
}

void Preferences::setEditor(const QString& command)
{
    m_file.setValue("editor", command);
}

QByteArray Preferences::layout(const QString& part) const
{
    return m_file.value("layout/" + part).toByteArray();
}

void Preferences::setLayout(const QString& part, const QByteArray& state)
{
    m_file.setValue("layout/" + part, state);
    // The window is closing, and the process may end before this object does.
    m_file.sync();
}

} // namespace cuatlas
