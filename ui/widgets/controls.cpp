#include "ui/widgets/controls.h"

#include <QAction>
#include <QEvent>
#include <QLabel>
#include <QMessageBox>
#include <QPainter>
#include <QToolButton>

#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

class WheelGuard : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* control, QEvent* event) override {
        if (event->type() != QEvent::Wheel || static_cast<QWidget*>(control)->hasFocus()) return false;
        event->ignore();
        return true;
    }
};

}  // namespace

QString plain_tip(const QString& text) { return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>"; }

void describe(QWidget* control, const QString& name, const QString& tip) {
    control->setAccessibleName(name);
    control->setAccessibleDescription(tip);
    control->setToolTip(plain_tip(tip));
}

QLabel* plain_label(const QString& text, const char* tone) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("tone", tone);
    return label;
}

QToolButton* icon_button(const char* icon, const QString& name, const QString& tip) {
    auto* button = new QToolButton;
    button->setIcon(theme::icon(icon));
    button->setIconSize({14, 14});
    describe(button, name, tip);
    return button;
}

void paint_hint(QWidget* viewport, const QString& text) {
    QPainter painter(viewport);
    painter.setPen(theme::muted);
    painter.drawText(viewport->rect(), Qt::AlignCenter, text);
}

void set_keys(QAction* action, const QList<QKeySequence>& keys, const QString& tip) {
    action->setShortcuts(keys);
    const QString key = action->shortcut().toString(QKeySequence::NativeText);
    action->setToolTip(key.isEmpty() ? tip : QStringLiteral("%1 (%2)").arg(tip, key));
}

void ignore_idle_wheel(QWidget* control) {
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(new WheelGuard(control));
}

QString without_mnemonics(QString text) { return text.replace('&', "&&"); }

void show_error(QWidget* parent, const QString& headline, const QString& cause) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Warpshop", {}, QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setText(headline + "\n\n" + cause);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

}  // namespace warpshop
