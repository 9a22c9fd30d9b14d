#pragma once

#include "core/model/snapshot.h"

#include <QTableWidget>

namespace cuatlas {

/// A project's own options with their values, and an empty row for one that is not listed.
class VariableTable : public QTableWidget {
    Q_OBJECT
public:
    /// `chosen` are NAME=VALUE.
    VariableTable(const std::vector<ProjectOption>& options, const std::vector<std::string>& chosen);

    /// Those that were chosen before or are changed now. One whose value is cleared goes back to the project's.
    std::vector<std::string> variables() const;

private:
    void addVariable(const ProjectOption& option, bool isChosen);
};

} // namespace cuatlas
