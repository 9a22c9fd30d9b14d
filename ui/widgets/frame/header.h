#pragma once

#include "ui/render/gauge.h"
#include "ui/state/view.h"

#include <QWidget>

namespace cuatlas {

/// The verdict and the gauge of the view's map.
class VerdictWidget : public QWidget {
    Q_OBJECT
public:
    VerdictWidget(const Document& document, const View& view);

    /// With the marks of a stale map and of the last change. Empty while nothing is mapped.
    std::optional<Headline> headline() const;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();
    void announce();

    const Document& m_document;
    const View& m_view;
    std::optional<Headline> m_headline;
};

/// The top of the window: what is open, buttons for the commonest actions, and the verdict.
class Header : public QWidget {
    Q_OBJECT
public:
    Header(const Document& document, VerdictWidget* verdict, const QList<QAction*>& buttons);
};

} // namespace cuatlas
