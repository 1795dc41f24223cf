#pragma once

#include <QWidget>

#include "ui/filmstrip/preview_queue.h"

namespace warpshop {

class Filmstrip;

/// The current shot as large as fits, alone or beside another. It reads the next ones ahead.
class Loupe : public QWidget {
    Q_OBJECT

public:
    Loupe(const Workspace& workspace, Filmstrip& strip);

    /// With two, they are the first that are selected, or else the current one and the next.
    void show_shots(int count);
    /// Between fitting and 100%.
    void toggle_zoom();

signals:
    /// The current shot has been painted from its own preview, and no longer from its thumbnail.
    void painted_sharp(const QString& path);
    void double_clicked();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { ask_for_previews(); }
    void showEvent(QShowEvent* /*event*/) override { ask_for_previews(); }
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { emit double_clicked(); }

private:
    QRect place_of(qsizetype pane) const;
    QRect room_of(qsizetype pane) const;
    void activate(qsizetype pane);
    void move_active_pane(const QModelIndex& current, const QModelIndex& previous);
    void follow_current();
    void ask_for_previews();
    void paint_pane(QPainter& painter, qsizetype pane);

    Filmstrip& strip_;
    PreviewQueue previews_;
    /// Their paths. The active one follows the current shot.
    QStringList panes_{QString()};
    qsizetype active_ = 0;
    bool is_zoomed_ = false;
    /// What lies in the panes' middles at 100%, in fractions of the picture.
    QPointF middle_{0.5, 0.5};
    QPointF pointer_;
};

}  // namespace warpshop
