#pragma once

#include "core/probe/probe_runner.h"
#include "ui/state/document.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QScrollArea;

namespace cuatlas {

/// Runs a probe, here or over SSH, gives it to the document, and shows the document's probe.
class DevicePage : public QWidget {
    Q_OBJECT
public:
    explicit DevicePage(Document& document);

    /// For when there is no map, and so no tab to hold it.
    static void openAlone(Document& document, QWidget* parent);

    /// Probes the chosen device of `host`, or of this machine where that is empty.
    void probe(const QString& host);

signals:
    /// With a result, a failure or a cancellation.
    void probeEnded();

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QLayout* makeControls();
    void launchWhenReady();
    void end(const std::string& failure);
    void setRunning(const QString& status);
    void askForHost();
    void askWhereToSave();
    void listDevices();
    void chooseDevice();
    void refresh();

    Document& m_document;
    QPushButton* m_run = nullptr;
    QPushButton* m_runOverSsh = nullptr;
    QPushButton* m_save = nullptr;
    QComboBox* m_devices = nullptr;
    QWidget* m_progress = nullptr;
    QLabel* m_status = nullptr;
    QLabel* m_failure;
    QScrollArea* m_results;
    bool m_outdated = true;

    /// Where the devices in the chooser are; empty for this machine.
    QString m_host;
    /// Waits for the document to have its cubins.
    std::optional<ProbeRequest> m_waiting;
    LatestJob m_job;
};

} // namespace cuatlas
