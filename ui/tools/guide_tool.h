#pragma once

#include <QLineF>

#include "gpu/filters/perspective/keystone.h"
#include "ui/canvas/tool.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

/// Draw two to four lines along what should be upright or level. From the second on, the picture follows each.
class GuideTool : public Tool {
    Q_OBJECT

public:
    GuideTool(const Workspace& workspace, QObject* parent);

    QString hint() const override {
        return tr("Drag along two to four edges that should be upright or level. Delete takes the last back.");
    }
    void reset(QSize /*picture*/) override { line_.reset(); }
    void press(const Touch& touch) override { line_ = {touch.point, touch.point}; }
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    bool takes_key(int key) const override;
    void press_key(int key, const Touch& touch) override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;
    QString measure() const override { return tr("%1 of 4 guides").arg(guides_.size()); }

private:
    struct Unframed {
        ImageInfo info;
        Warp from_shown;
    };

    /// The picture before its perspective. Nothing while a step cannot run.
    std::optional<Unframed> unframed() const;
    void follow_guides();

    Workspace workspace_;
    std::optional<QLineF> line_;
    /// On that picture.
    std::vector<filters::perspective::Guide> guides_;
    /// The geometry before the first of them.
    filters::perspective::Upright before_;
    bool is_editing_ = false;
};

}  // namespace warpshop
