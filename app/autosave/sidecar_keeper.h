#pragma once

#include <QFutureWatcher>
#include <QTimer>
#include <optional>

#include "app/recipe/sidecar.h"

namespace warpshop {

class Document;

/// Writes the document's stack to its picture's sidecar a moment after each edit, and the document then counts as
/// saved.
class SidecarKeeper : public QObject {
    Q_OBJECT

public:
    SidecarKeeper(Document& document, QObject* parent);
    ~SidecarKeeper() override;

    /// For the open picture, with its sidecar as it was read. Another picture ends it.
    void keep(Sidecar sidecar);
    /// While it is off, nothing is written.
    void set_enabled(bool enabled);
    /// Writes what is due, and waits for it.
    void flush();
    /// After the result has replaced the picture, which so holds the edits. Nothing if the file is not ours to write.
    std::optional<Sidecar> give_up_edits();

signals:
    /// Once for each picture, and again after a write has worked.
    void failed(const QString& message);
    void written(const QString& picture);
    /// Edits are due, and the picture's file is not as it was opened.
    void held_up();

private:
    struct Outcome {
        Sidecar sidecar;
        Stack stack;
        QString error;
    };

    void schedule();
    void start_writing();
    void finish_writing();

    Document& document_;
    std::optional<Sidecar> sidecar_;
    bool enabled_ = true;
    bool is_due_ = false;
    bool is_writing_ = false;
    bool is_failing_ = false;
    QTimer timer_;
    QFutureWatcher<Outcome> writing_;
};

}  // namespace warpshop
