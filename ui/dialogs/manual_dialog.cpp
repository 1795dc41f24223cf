#include "ui/dialogs/manual_dialog.h"

#include <QDialog>
#include <QFile>
#include <QHBoxLayout>
#include <QListWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>
#include <QTextBrowser>

#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

QString list_of_keys(const QMainWindow& window) {
    const auto plain = [](const QAction* action) {
        return action->text().section('\t', 0, 0).remove('&').toHtmlEscaped();
    };
    QString html = "<table cellspacing=4>";
    for (const QAction* menu : window.menuBar()->actions()) {
        html += "<tr><td colspan=2><h3>" + plain(menu) + "</h3></td></tr>";
        for (const QAction* action : menu->menu()->actions()) {
            const QString keys = action->shortcuts().isEmpty()
                                     ? action->text().section('\t', 1)
                                     : QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText);
            if (!keys.isEmpty())
                html += "<tr><td width=200><b>" + keys.toHtmlEscaped() + "</b></td><td>" + plain(action) + "</td></tr>";
        }
    }
    return html + "</table>";
}

QString title_of(const QString& page) {
    QFile file(page);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()).section("# ", 1).section('\n', 0, 0)
                                          : page;
}

}  // namespace

void show_manual(QMainWindow& window) {
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Warpshop Manual"));
    auto* pages = described(new QListWidget, QObject::tr("Pages"), QObject::tr("The pages of the manual"));
    auto* text = new QTextBrowser;
    text->setAccessibleName(QObject::tr("Manual"));
    text->setOpenExternalLinks(true);
    pages->addItem(QObject::tr("Keys"));
    for (const char* name : {"editor", "photographs", "measuring", "masks", "filters", "files", "kernel-lab",
                             "own-kernels", "command-line", "troubleshooting"}) {
        const QString page = QStringLiteral(":/manual/%1.md").arg(name);
        (new QListWidgetItem(title_of(page), pages))->setData(Qt::UserRole, QUrl("qrc" + page));
    }
    QObject::connect(pages, &QListWidget::currentItemChanged, text, [text, &window](const QListWidgetItem* item) {
        const QUrl page = item->data(Qt::UserRole).toUrl();
        if (page.isEmpty()) return text->setHtml(list_of_keys(window));
        text->source() == page ? text->reload() : text->setSource(page);
    });
    pages->setCurrentRow(0);
    auto* row = new QHBoxLayout(dialog);
    row->addWidget(pages, 1);
    row->addWidget(text, 4);
    dialog->resize(QSize(1000, 720).boundedTo(window.screen()->availableSize() * 0.9));
    dialog->show();
}

}  // namespace warpshop
