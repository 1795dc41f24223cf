#pragma once

#include "gpu/filters/mixer/point.h"
#include "ui/canvas/tool.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

/// A drag up or down moves the mixer's sliders of the colour on which it began.
class MixerTool : public Tool {
    Q_OBJECT

public:
    MixerTool(const Workspace& workspace, QObject* parent) : Tool(parent), workspace_(workspace) {}

    /// `hue`, `saturation` or `luminance`.
    void set_aspect(const std::string& aspect) { aspect_ = aspect; }

    QString hint() const override { return tr("Drag up or down on a colour. The mixer's tab says what changes."); }
    void reset(QSize picture) override;
    void press(const Touch& touch) override;
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    Qt::CursorShape cursor(const Touch& /*touch*/) const override { return Qt::SizeVerCursor; }
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    struct Drag {
        QPointF start;
        Step mixer;
        double change = 0;
        bool has_ended = false;
        /// They arrive a moment after the press.
        std::optional<std::array<double, filters::mixer::band_count>> shares = {};
    };

    void apply();

    Workspace workspace_;
    std::string aspect_;
    std::shared_ptr<Drag> drag_;
};

}  // namespace warpshop
