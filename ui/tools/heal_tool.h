#pragma once

#include "gpu/core/spots.h"
#include "ui/tools/source_tool.h"

namespace warpshop {

/// Edits the spots of a `heal` step, which it adds if there is none. A click or a drag is one entry in the history.
class HealTool : public SourceTool {
    Q_OBJECT

public:
    HealTool(Document& document, QObject* parent);

    QString hint() const override {
        return tr(
            "Click a spot, or drag from it to what should cover it. Ctrl+click removes; [ and ] change the size.");
    }
    QWidget* make_options() override;
    void reset(QSize /*picture*/) override { end_drag(); }
    void hover(const Touch& touch) override { pointer_ = touch.point; }
    void press(const Touch& touch) override;
    void drag(const Touch& touch) override;
    void release(const Touch& /*touch*/) override { end_drag(); }
    bool takes_key(int key) const override { return key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight; }
    void press_key(int key, const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    /// In the fractions that a recipe holds.
    Point place_of(const Touch& touch) const;
    std::vector<Spot> spots() const;
    void set_spots(const std::vector<Spot>& spots);
    void end_drag();

    double radius_ = 0.01;
    std::optional<QPointF> pointer_;
    /// The spot whose source follows the pointer.
    std::optional<size_t> dragged_;
};

}  // namespace warpshop
