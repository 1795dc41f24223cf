#pragma once

#include <QString>

class QWidget;

namespace warpshop {

/// Read-only text with a Copy button, in a window that leaves the editor usable and deletes itself.
void show_text(QWidget* parent, const QString& title, const QString& text);
/// The same for C++ and CUDA, in colour, under a sentence.
void show_code(QWidget* parent, const QString& title, const QString& sentence, const QString& code);

}  // namespace warpshop
