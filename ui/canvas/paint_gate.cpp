#include "ui/canvas/paint_gate.h"

#include <QCoreApplication>
#include <utility>

namespace warpshop {

PaintGate::PaintGate() {
    constexpr std::chrono::milliseconds half_a_refresh(8);
    patience_.setSingleShot(true);
    patience_.setTimerType(Qt::PreciseTimer);
    patience_.setInterval(half_a_refresh);
    connect(&patience_, &QTimer::timeout, this, &PaintGate::open);
}

void PaintGate::close(QWidget* window) {
    if (patience_.isActive()) return;
    window_ = window;
    window->installEventFilter(this);
    patience_.start();
}

void PaintGate::open() {
    patience_.stop();
    owes_repaint_ = true;
    if (std::exchange(has_held_back_, false) && window_) {
        QCoreApplication::postEvent(window_, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
    }
}

bool PaintGate::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::UpdateRequest || watched != window_) return false;
    if (std::exchange(owes_repaint_, false) || !patience_.isActive()) return false;
    has_held_back_ = true;
    return true;
}

}  // namespace warpshop
