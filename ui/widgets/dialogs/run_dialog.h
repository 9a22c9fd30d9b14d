#pragma once

#include "ui/widgets/dialogs/command_dialog.h"

namespace cuatlas {

/// Runs the program that the user types, and opens its map beside what is open.
class RunDialog : public CommandDialog {
    Q_OBJECT
public:
    RunDialog(const Document& document, Opener& opener, Preferences& preferences, QWidget* parent);

protected:
    void start(const std::vector<std::string>& command, const std::string& directory) override;
    void stop() override;

private:
    const Document& m_document;
    Opener& m_opener;
    /// Ends the program, and still waits for its map.
    std::stop_source m_interrupt;
};

} // namespace cuatlas
