#include <QApplication>
#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>

#include "app/render/render_worker.h"
#include "ui/dialogs/manual_dialog.h"
#include "ui/dialogs/text_dialog.h"
#include "ui/menus/menus.h"

namespace warpshop {
namespace {

void show_system_information(const Workspace& workspace) {
    const QString program = QObject::tr("Warpshop %1 on %2, screen scale %3\n")
                                .arg(QApplication::applicationVersion(), QSysInfo::prettyProductName())
                                .arg(workspace.window.devicePixelRatioF());
    show_text(&workspace.window, QObject::tr("System Information"), program + workspace.worker.system_information());
}

void show_about(QWidget& window) {
    QMessageBox::about(
        &window, QObject::tr("About Warpshop"),
        QObject::tr("<h3>Warpshop %1</h3><p>An image editor whose filters run on the GPU.</p>"
                    "<p>Free software under the GNU General Public License, version 3 or later, with no warranty.</p>")
            .arg(QApplication::applicationVersion()));
}

}  // namespace

void fill_help_menu(QMenu* menu, const Workspace& workspace) {
    workspace.add(menu,
                  {QObject::tr("&Manual and Keys"),
                   QObject::tr("How to use Warpshop, and every key"),
                   {Qt::Key_F1},
                   nullptr,
                   false},
                  [&window = workspace.window] { show_manual(dynamic_cast<QMainWindow&>(window)); });
    workspace.add(menu,
                  {QObject::tr("&System Information"),
                   QObject::tr("Devices, driver, OpenGL and the display path"),
                   {},
                   nullptr,
                   false},
                  [workspace] { show_system_information(workspace); });
    workspace.add(menu, {QObject::tr("&About Warpshop"), QObject::tr("Version and licence"), {}, nullptr, false},
                  [workspace] { show_about(workspace.window); });
}

}  // namespace warpshop
