#pragma once

#include <QPlainTextEdit>

#include <functional>

namespace cuatlas {

/// Tools' own words, in a fixed font and ready to copy. The text is made only while it can be seen.
class Transcript : public QPlainTextEdit {
    Q_OBJECT
public:
    Transcript(const QString& name, const QString& whenEmpty, std::function<QString()> source);

    void invalidate();

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::function<QString()> m_source;
};

} // namespace cuatlas
