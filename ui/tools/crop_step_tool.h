#pragma once

#include "ui/tools/crop_tool.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

/// Crops the document. It edits the selected crop or else the last one, and then shows what lies outside it.
class CropStepTool : public CropTool {
    Q_OBJECT

public:
    CropStepTool(const Workspace& workspace, QObject* parent);

    Stack shown_stack(Stack stack) const override;
    void reset(QSize picture) override;

private:
    int edited_index() const;
    const Step* edited_step() const;
    void crop(const QRect& rectangle) const;

    Workspace workspace_;
    QSize shown_size_{1, 1};
};

}  // namespace warpshop
