#pragma once

#include <QSize>
#include <QString>

class QLayout;
class QPlainTextEdit;
class QWidget;

namespace warpshop {

/// Read-only text with a Copy button, in a window that leaves the editor usable and deletes itself.
QPlainTextEdit* show_text(QWidget* parent, const QString& title, const QString& text, QSize size = {720, 380},
                          QLayout* heading = nullptr);

}  // namespace warpshop
