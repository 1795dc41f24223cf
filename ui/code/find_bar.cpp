#include "ui/code/find_bar.h"

#include <Qsci/qsciscintilla.h>

#include <QKeyEvent>

#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {

FindBar::FindBar(QsciScintilla& editor) : editor_(editor) {
    setPlaceholderText(tr("Find"));
    describe(this, tr("Find in the code"), tr("Enter finds the next, Shift+Enter the one before, and Esc ends"));
    connect(this, &QLineEdit::textEdited, this, [this] { search(Way::here); });
    hide();
}

void FindBar::begin() {
    if (editor_.hasSelectedText()) setText(editor_.selectedText().section('\n', 0, 0));
    show();
    selectAll();
    setFocus();
}

bool FindBar::event(QEvent* event) {
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) return QLineEdit::event(event);
    const auto* key = static_cast<QKeyEvent*>(event);
    if (!QList<int>{Qt::Key_Escape, Qt::Key_Return, Qt::Key_Enter}.contains(key->key())) return QLineEdit::event(event);
    event->accept();
    if (event->type() == QEvent::ShortcutOverride) return true;
    if (key->key() == Qt::Key_Escape) {
        editor_.setFocus();
        hide();
    } else {
        search(key->modifiers().testFlag(Qt::ShiftModifier) ? Way::back : Way::onwards);
    }
    return true;
}

void FindBar::search(Way way) {
    // -1 stands for the caret, which is at the end of the last match.
    int line = -1;
    int column = -1;
    int end_line = 0;
    int end_column = 0;
    if (way != Way::onwards) editor_.getSelection(&line, &column, &end_line, &end_column);
    const bool is_found = editor_.findFirst(text(), false, false, false, true, way != Way::back, line, column);
    setStyleSheet(is_found || text().isEmpty() ? QString() : "color: " + theme::problem.name());
}

}  // namespace warpshop
