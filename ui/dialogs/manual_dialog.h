#pragma once

class QMainWindow;

namespace warpshop {

/// The manual, beside a list of the keys in the window's menus. It leaves the editor usable, and deletes itself.
void show_manual(QMainWindow& window);

}  // namespace warpshop
