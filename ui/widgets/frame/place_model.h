#pragma once

#include "core/present/search.h"

#include <QAbstractItemModel>

namespace cuatlas {

/// Modules, with their kernels below them. A name is demangled only when its row is shown.
class PlaceModel : public QAbstractItemModel {
    Q_OBJECT
public:
    using QAbstractItemModel::QAbstractItemModel;

    void show(SurveyPtr survey, std::vector<ListedModule> modules);
    const SurveyPtr& survey() const { return m_survey; }

    Place placeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Place& place) const;
    /// The row's gauge that is nearest its limit.
    Gauge gaugeAt(const QModelIndex& index) const;
    /// Whether the row, or a kernel below it, is past a limit.
    bool isOver(const QModelIndex& index) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    SurveyPtr m_survey;
    std::vector<ListedModule> m_modules;
};

} // namespace cuatlas
