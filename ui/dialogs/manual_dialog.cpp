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
        QList<QAction*> actions;
        for (QAction* entry : menu->menu()->actions())
            actions += entry->menu() != nullptr ? entry->menu()->actions() : QList{entry};
        for (const QAction* action : actions) {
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

/// Markdown cannot size a picture, and the manual's are wider than the page.
class ManualView : public QTextBrowser {
    QVariant loadResource(int type, const QUrl& name) override {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) return resource;
        constexpr int indent = 80;
        QImage picture = QImage::fromData(resource.toByteArray());
        const int room = qRound((viewport()->width() - indent) * devicePixelRatio());
        if (picture.width() > room) picture = picture.scaledToWidth(room, Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatio());
        return picture;
    }
};

}  // namespace

void show_manual(QMainWindow& window) {
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Warpshop Manual"));
    auto* pages = described(new QListWidget, QObject::tr("Pages"), QObject::tr("The pages of the manual"));
    auto* text = new ManualView;
    text->setAccessibleName(QObject::tr("Manual"));
    text->setOpenExternalLinks(true);
    pages->addItem(QObject::tr("Keys"));
    for (const char* name :
         {"photographs", "shoot", "selecting", "measuring", "kernel-lab", "own-kernels", "concepts", "editor", "masks",
          "raw", "filters", "files", "timing", "command-line", "limits", "troubleshooting"}) {
        const QString page = QStringLiteral(":/manual/%1.md").arg(name);
        (new QListWidgetItem(title_of(page), pages))->setData(Qt::UserRole, QUrl("qrc" + page));
    }
    QObject::connect(pages, &QListWidget::currentItemChanged, text, [text, &window](const QListWidgetItem* item) {
        const QUrl page = item->data(Qt::UserRole).toUrl();
        if (page.isEmpty()) return text->setHtml(list_of_keys(window));
        text->source() == page ? text->reload() : text->setSource(page);
    });
    QObject::connect(text, &QTextBrowser::sourceChanged, pages, [pages](const QUrl& shown) {
        const QSignalBlocker blocker(pages);
        for (int row = 1; row < pages->count(); ++row) {
            if (pages->item(row)->data(Qt::UserRole).toUrl().fileName() == shown.fileName()) pages->setCurrentRow(row);
        }
    });
    pages->setCurrentRow(0);
    auto* row = new QHBoxLayout(dialog);
    row->addWidget(pages, 1);
    row->addWidget(text, 4);
    dialog->resize(QSize(1000, 720).boundedTo(window.screen()->availableSize() * 0.9));
    dialog->show();
}

}  // namespace warpshop
