#pragma once

#include <QListWidget>

namespace cuatlas {

/// Messages of several lines, each beside its sign, that are never cut short.
class MessageList : public QListWidget {
public:
    explicit MessageList(const QString& name);
};

} // namespace cuatlas
