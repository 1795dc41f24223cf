#include "ui/canvas/held_key.h"

#include <QApplication>
#include <QDockWidget>
#include <QKeyEvent>
#include <QLineEdit>
#include <utility>

namespace warpshop {

HeldKey::HeldKey(QWidget* widget, Qt::Key key, std::function<void(bool)> report)
    : widget_(widget), key_(key), report_(std::move(report)) {
    QApplication::instance()->installEventFilter(this);
}

bool HeldKey::eventFilter(QObject* receiver, QEvent* event) {
    // The release goes elsewhere once another window has the keyboard.
    if (event->type() == QEvent::WindowDeactivate) set_held(false);
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::KeyRelease) return false;

    const auto* key = static_cast<QKeyEvent*>(event);
    if (held_ && (key->key() == key_ || (scan_code_ != 0 && key->nativeScanCode() == scan_code_))) {
        if (event->type() == QEvent::KeyRelease && !key->isAutoRepeat()) set_held(false);
        return true;
    }
    if (event->type() != QEvent::KeyPress || key->key() != key_ || !listens_to(qobject_cast<QWidget*>(receiver)))
        return false;
    scan_code_ = key->nativeScanCode();
    set_held(true);
    return true;
}

bool HeldKey::listens_to(const QWidget* receiver) const {
    if (receiver == nullptr || receiver->testAttribute(Qt::WA_InputMethodEnabled) ||
        qobject_cast<const QLineEdit*>(receiver) != nullptr)
        return false;
    const QWidget* window = receiver->window();
    if (qobject_cast<const QDockWidget*>(window) != nullptr) window = window->parentWidget();
    return window == widget_->window();
}

void HeldKey::set_held(bool held) {
    if (std::exchange(held_, held) != held) report_(held);
}

}  // namespace warpshop
