#include "ui/canvas/inlay.h"

#include <QEvent>
#include <QGuiApplication>
#include <QWindow>

namespace warpshop {

Inlay::Inlay(QWidget& cover, QWidget& host) : cover_(cover), host_(host) {
    cover.setWindowFlags(Qt::FramelessWindowHint | Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
    cover.setAttribute(Qt::WA_QuitOnClose, false);
    cover.setAttribute(Qt::WA_ShowWithoutActivating);
    host.installEventFilter(this);
}

void Inlay::withdraw() {
    host_.removeEventFilter(this);
    detach();
}

bool Inlay::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Move || event->type() == QEvent::Resize) place();
    // A window that is minimised takes its child windows along.
    if (watched != &host_ || event->spontaneous()) return false;
    if (event->type() == QEvent::Show) attach();
    if (event->type() == QEvent::Hide) detach();
    return false;
}

// The parent is the host's whole window: under Wayland, Qt 6.4 never maps a native child widget, nor anything in it.
void Inlay::attach() {
    for (QWidget* inner = &host_; !inner->isWindow(); inner = inner->parentWidget()) inner->installEventFilter(this);
    cover_.winId();
    cover_.windowHandle()->setParent(host_.window()->windowHandle());
    // There it also ignores WindowTransparentForInput. A mask limits only the input, and this one leaves none.
    if (QGuiApplication::platformName().startsWith("wayland")) cover_.windowHandle()->setMask(QRect(-1, -1, 1, 1));
    place();
    cover_.show();
}

// The host's window may be about to go, and would delete its child.
void Inlay::detach() {
    cover_.hide();
    if (QWindow* window = cover_.windowHandle()) window->setParent(nullptr);
}

void Inlay::place() { cover_.setGeometry({host_.mapTo(host_.window(), QPoint()), host_.size()}); }

}  // namespace warpshop
