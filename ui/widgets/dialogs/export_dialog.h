#pragma once

#include "core/export/export.h"
#include "ui/state/view.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QProgressBar;
class QSpinBox;

namespace cuatlas {

/// Chooses a format and a picture's size, and writes the file in the background. It keeps its choices while the
/// window lives.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    ExportDialog(View& view, QWidget* parent);

    /// Puts the map on screen on the clipboard.
    void copyImage();
    /// Gives up a file that is being written.
    void reject() override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makePictureChoices();
    Format format() const;
    ExportOptions options() const;
    void refresh();
    void copy(const ExportOptions& chosen);
    void chooseFile();
    void save(const std::string& path, const SnapshotPtr& snapshot, const ExportOptions& options);
    void fail(const QString& failure);
    void report(const QString& text, bool grave);

    View& m_view;
    QComboBox* m_format;
    QLabel* m_about;
    QWidget* m_pictureChoices = nullptr;
    QComboBox* m_subject;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QDoubleSpinBox* m_scale;
    QLabel* m_preview;
    QCheckBox* m_all;
    QLabel* m_status;
    QProgressBar* m_busy;
    QPushButton* m_close = nullptr;
    QPushButton* m_copy = nullptr;
    QPushButton* m_save = nullptr;
    bool m_saving = false;
    LatestJob m_previewJob;
    LatestJob m_copyJob;
    LatestJob m_saveJob;
};

} // namespace cuatlas
