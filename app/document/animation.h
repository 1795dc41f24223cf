#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

namespace warpshop {

class Document;
struct Parameter;

/// Moves the selected number, or else the box radius, back and forth over its everyday values. It is one entry in
/// the history, and any other edit ends it.
class Animation : public QObject {
    Q_OBJECT

public:
    explicit Animation(Document& document, QObject* parent = nullptr);

    void start();
    void stop();
    bool is_running() const { return clock_.isActive(); }
    /// Each value waits for the picture of the one before.
    void note_frame() { awaiting_frame_.invalidate(); }

signals:
    void running_changed(bool running);

private:
    void advance();

    Document& document_;
    QTimer clock_;
    QElapsedTimer awaiting_frame_;
    int step_ = 0;
    const Parameter* parameter_ = nullptr;
    int position_ = 0;
    int direction_ = 1;
    bool editing_ = false;
};

}  // namespace warpshop
