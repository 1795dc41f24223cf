#pragma once

#include <QString>

class QWidget;

namespace warpshop {

/// Read-only text with a Copy button, in a window that leaves the editor usable and deletes itself.
void show_text(QWidget* parent, const QString& title, const QString& text);

}  // namespace warpshop
