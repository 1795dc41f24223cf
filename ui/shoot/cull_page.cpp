#include "ui/shoot/cull_page.h"

#include <QListView>
#include <QScrollBar>
#include <QShortcut>
#include <QStackedWidget>
#include <QToolBar>
#include <QVBoxLayout>

#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_bar.h"
#include "ui/filmstrip/shot_painter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/shoot/loupe.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

class ShotGrid : public QListView {
public:
    explicit ShotGrid(Filmstrip& strip) : strip_(strip), painter_(new ShotPainter(least_cell, this)) {
        setModel(strip.model());
        setSelectionModel(strip.selectionModel());
        setItemDelegate(painter_);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
        setFlow(LeftToRight);
        setWrapping(true);
        setResizeMode(Adjust);
        setUniformItemSizes(true);
        setSelectionMode(ExtendedSelection);
        setVerticalScrollMode(ScrollPerPixel);
        setAccessibleName(CullPage::tr("Grid of pictures"));
    }

protected:
    void keyboardSearch(const QString& /*text*/) override {}

    /// Left and right go on into the next row.
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override {
        if (action != MoveLeft && action != MoveRight) return QListView::moveCursor(action, modifiers);
        return strip_.neighbour(action == MoveLeft ? -1 : 1);
    }

    /// The cells grow to fill the rows.
    void resizeEvent(QResizeEvent* event) override {
        const int room = viewport()->width() - 1;
        const int width = room / std::max(room / least_cell.width(), 1);
        painter_->set_cell(least_cell * (1.0 * width / least_cell.width()));
        doItemsLayout();
        QListView::resizeEvent(event);
    }

    void updateGeometries() override {
        QListView::updateGeometries();
        verticalScrollBar()->setSingleStep(40);
    }

    void paintEvent(QPaintEvent* event) override {
        QListView::paintEvent(event);
        if (model()->rowCount() > 0) return;
        paint_hint(viewport(), strip_.shots().rowCount() > 0
                                   ? CullPage::tr("No picture passes the filter below")
                                   : CullPage::tr("Drop a folder here, or choose File ▸ Open Folder"));
    }

private:
    static constexpr QSize least_cell{210, 176};

    Filmstrip& strip_;
    ShotPainter* painter_;
};

}  // namespace

CullPage::CullPage(const Workspace& workspace, Filmstrip& strip)
    : strip_(strip),
      tools_(new QToolBar),
      views_(new QStackedWidget),
      grid_(new ShotGrid(strip)),
      loupe_(new Loupe(workspace, strip)) {
    // Also while it is hidden, it would keep the docks from growing.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    views_->addWidget(grid_);
    views_->addWidget(loupe_);
    auto* bar = new ShotBar(strip);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tools_);
    column->addWidget(views_, 1);
    column->addWidget(bar);
    setFocusProxy(grid_);
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        new QShortcut(key, views_, this, &CullPage::edit_wanted, Qt::WidgetWithChildrenShortcut);
    connect(bar, &ShotBar::settled, this, qOverload<>(&QWidget::setFocus));
    connect(grid_, &QListView::doubleClicked, this, [this] { show_large(1); });
    connect(loupe_, &Loupe::double_clicked, this, [this] { show_large(0); });
}

void CullPage::show_large(int count) {
    large_count_ = count;
    if (count > 0) loupe_->show_shots(count);
    views_->setCurrentIndex(count > 0 ? 1 : 0);
    setFocusProxy(views_->currentWidget());
    setFocus();
    grid_->scrollTo(strip_.currentIndex());
    emit view_changed();
}

}  // namespace warpshop
