#pragma once

#include "gpu/select/finder.h"
#include "ui/tools/mask_tool.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

class Selector;

/// Masks the object under a click or in a dragged box. Further clicks add to it, or take away.
class SelectTool : public MaskTool {
    Q_OBJECT

public:
    SelectTool(const Workspace& workspace, QObject* parent);

    QString hint() const override;
    QString measure() const override;
    QWidget* make_options() override;
    void reset(QSize /*picture*/) override { dragged_.reset(); }
    void press(const Touch& touch) override { dragged_ = QLineF(touch.point, touch.point); }
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    bool takes_key(int key) const override;
    void press_key(int key, const Touch& touch) override;
    Qt::CursorShape cursor(const Touch& touch) const override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

private:
    /// An object that is being made or changed.
    struct Wish {
        Prompts prompts;
        int choice = 0;
        /// Its place in the selected step's mask; nothing for a new shape.
        std::optional<size_t> shape = {};
        Combine combine = Combine::add;
        /// A new shape goes into the selected step's mask, and begins no adjustment.
        bool stays = false;
    };

    void follow_tool();
    void follow_document();
    void prepare();
    void find_missing_outlines();
    /// The selected shape's, if that is an object.
    const Selection* selected_object() const;
    /// What the model is being asked, or else the selected object.
    std::optional<Wish> current() const;
    void choose(int choice);
    void ask(const Wish& wish);
    void store(const Wish& wish, const sam::Findings& findings);

    Workspace workspace_;
    Selector* selector_;
    /// In pixels of the picture shown.
    std::optional<QLineF> dragged_;
    std::optional<Wish> pending_;
    /// The step and the mask that it is meant for.
    std::pair<uint64_t, Mask> target_;
    /// Of the last findings.
    int best_ = 2;
};

}  // namespace warpshop
