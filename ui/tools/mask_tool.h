#pragma once

#include "app/document/document.h"
#include "ui/tools/source_tool.h"

namespace warpshop {

/// A tool that edits the mask of the selected step, or in the Photo layout starts a local adjustment. All that one drag
/// does is one entry in the history.
class MaskTool : public SourceTool {
    Q_OBJECT

public:
    MaskTool(Document& document, QObject* parent);

    /// A step that would cover everything stays off until it has a mask, so that the user sees what they aim at. One
    /// that fills its mask is too slow to follow a drag, so until that ends its mask shows in red.
    Stack shown_stack(Stack stack) const override;
    void reset(QSize /*picture*/) override { end_edit(); }
    bool begins_again() const override { return starts_groups_ && next_ != Next::adjustment; }
    void set_starting_groups(bool starts) { starts_groups_ = starts; }
    /// The next shape begins an adjustment of its own, as it does when the tool is taken up.
    void start_anew() { next_ = Next::adjustment; }
    void start_removal() { next_ = Next::removal; }
    void stay_with_selected() { next_ = Next::selected; }
    void release(const Touch& /*touch*/) override { end_edit(); }

signals:
    void began_adjustment();

protected:
    struct Edit {
        int step;
        /// As it was when the drag began.
        Mask mask;
        MaskSpace space;
        /// The step is yet to be added.
        bool is_new = false;
    };

    /// Whether the selected step is one that covers everything.
    bool is_aiming() const;
    /// Whether a new shape would leave the selected step for one of its own.
    bool begins_adjustment() const;
    /// Null, after saying why, if the selected step takes no mask.
    const Edit* begin_edit(bool stays_with_selected);
    /// Null between drags, and once anything else has changed the document.
    const Edit* edit() const { return edit_ ? &*edit_ : nullptr; }
    /// Puts the shape at this place in the edit's mask, or just after its end, and selects it.
    void put_shape(size_t index, const Shape& shape, const QString& description);
    /// Gives the step's place. Throws UsageError.
    int store_mask(const Edit& edit, Mask mask, const QString& description);
    void end_edit();

    /// Ctrl subtracts, and Shift intersects.
    static Combine combine_for(const Touch& touch);

private:
    /// What the next shape goes into.
    enum class Next { adjustment, removal, selected };

    Step new_step(Mask mask) const;

    std::optional<Edit> edit_;
    bool is_editing_ = false;
    bool starts_groups_ = false;
    Next next_ = Next::adjustment;
};

}  // namespace warpshop
