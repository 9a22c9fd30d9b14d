#pragma once

#include "ui/widgets/dialogs/command_dialog.h"

namespace cuatlas {

/// Runs the build command that the user types, in their own folder, and opens the map of what it compiled.
class BuildDialog : public CommandDialog {
    Q_OBJECT
public:
    BuildDialog(const Document& document, Opener& opener, Preferences& preferences, QWidget* parent);

protected:
    void start(const std::vector<std::string>& command, const std::string& directory) override;
    void stop() override;

private:
    Opener& m_opener;
    Preferences& m_preferences;
};

} // namespace cuatlas
