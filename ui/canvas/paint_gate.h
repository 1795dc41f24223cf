#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace warpshop {

/// Holds back a window's repaints for a moment while a frame is on its way. With an OpenGL widget in it, any repaint
/// composes the whole window, and the driver keeps the worker's OpenGL calls waiting until that is over.
class PaintGate : public QObject {
public:
    PaintGate();

    /// The gate opens by itself if the frame takes long.
    void close(QWidget* window);
    void open();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPointer<QWidget> window_;
    QTimer patience_;
    bool has_held_back_ = false;
    /// One repaint passes after each opening, however soon the gate closes again.
    bool owes_repaint_ = false;
};

}  // namespace warpshop
