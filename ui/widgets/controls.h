#pragma once

#include <QList>
#include <QString>
#include <functional>

class QAction;
class QKeySequence;
class QLabel;
class QToolButton;
class QWidget;

namespace warpshop {

/// A tooltip that wraps, and in which markup stays text.
QString plain_tip(const QString& text);
/// Gives a control its accessible name and its tooltip.
void describe(QWidget* control, const QString& name, const QString& tip);
template <class Control>
Control* described(Control* control, const QString& name, const QString& tip) {
    describe(control, name, tip);
    return control;
}
/// Shows markup as text. `tone` is `muted` or `problem`.
QLabel* plain_label(const QString& text = {}, const char* tone = "");
QToolButton* icon_button(const char* icon, const QString& name, const QString& tip);
/// In the middle of a view that is empty.
void paint_hint(QWidget* viewport, const QString& text);
/// The tooltip names the first.
void set_keys(QAction* action, const QList<QKeySequence>& keys, const QString& tip);
/// The wheel scrolls past the control until it has the focus.
void ignore_idle_wheel(QWidget* control);
/// For a menu entry or a button, where `&` would mark a shortcut.
QString without_mnemonics(QString text);

/// Returns at once. The box deletes itself.
void show_error(QWidget* parent, const QString& headline, const QString& cause);

}  // namespace warpshop
