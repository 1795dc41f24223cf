#include "ui/tools/crop_step_tool.h"

#include "app/document/document.h"
#include "app/document/geometry.h"
#include "ui/canvas/canvas.h"

namespace warpshop {

CropStepTool::CropStepTool(const Workspace& workspace, QObject* parent) : CropTool(parent), workspace_(workspace) {
    connect(this, &CropTool::chosen, this,
            [this](const QRect& rectangle) { workspace_.attempt([&] { crop(rectangle); }); });
    for (const auto change : {&Document::steps_changed, &Document::selection_changed}) {
        connect(&workspace.document, change, this, [this] {
            if (workspace_.canvas.tool() == this && edited_step() != nullptr) reset(shown_size_);
            emit changed();
        });
    }
}

int CropStepTool::edited_index() const {
    const Document& document = workspace_.document;
    const Step* step = document.selected_step();
    return step != nullptr && step->filter->id == "crop" ? document.selected() : Framing::of(document.steps()).crop;
}

const Step* CropStepTool::edited_step() const {
    return edited_index() < 0 ? nullptr : &workspace_.document.steps()[edited_index()];
}

Stack CropStepTool::shown_stack(Stack stack) const {
    if (edited_step() == nullptr) return stack;
    for (size_t index = edited_index(); index < stack.steps.size(); ++index) {
        if (stack.steps[index].filter->warp != nullptr) stack.steps[index].enabled = false;
    }
    return stack;
}

void CropStepTool::reset(QSize picture) {
    shown_size_ = picture;
    CropTool::reset(picture);
    const Step* step = edited_step();
    if (step == nullptr) return;
    const auto length = [&](const char* id, int whole) { return step->integer(id) == 0 ? whole : step->integer(id); };
    const QRect whole(QPoint(), picture);
    const QRect kept = whole & QRect(step->integer("x"), step->integer("y"), length("width", picture.width()),
                                     length("height", picture.height()));
    if (kept != whole) set_rectangle(kept);
}

void CropStepTool::crop(const QRect& rectangle) const {
    Document& document = workspace_.document;
    edited_step() == nullptr ? crop_to(document, rectangle) : set_crop(document, edited_index(), rectangle);
}

}  // namespace warpshop
