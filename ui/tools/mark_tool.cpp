#include "ui/tools/mark_tool.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "gpu/core/error.h"
#include "gpu/filters/registry.h"
#include "ui/canvas/marks.h"
#include "ui/stack/value_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {

MarkTool::MarkTool(Document& document, const char* filter, std::vector<std::string> options, QString hint,
                   QObject* parent)
    : SourceTool(document, parent), pattern_(parse_step(filter)), options_(std::move(options)), hint_(std::move(hint)) {
    connect(&document, &Document::steps_changed, this, &Tool::changed);
    connect(this, &Tool::changed, this, &MarkTool::show_options);
}

QWidget* MarkTool::make_options() {
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    for (const std::string& id : options_) {
        const auto setting = std::ranges::find(all_settings(), id, &Parameter::id);
        const Parameter& parameter = setting != all_settings().end() ? *setting : *find_parameter(*pattern_.filter, id);
        ValueEditor* editor = editors_.emplace_back(make_value_editor(*pattern_.filter, parameter));
        editor->setMaximumWidth(24 * bar->fontMetrics().averageCharWidth());
        if (id == "text" || parameter.is_number()) editor->setMinimumWidth(editor->maximumWidth());
        if (parameter.is_number() || id == "outline")
            row->addWidget(plain_label(QString::fromStdString(parameter.label), "muted"));
        row->addWidget(editor);
        connect(editor, &ValueEditor::edited, this, [this, id](const Value& value) { set_option(id, value); });
        connect(editor, &ValueEditor::drag_began, &document(), &Document::begin_drag);
        connect(editor, &ValueEditor::drag_ended, &document(), &Document::end_drag);
        if (auto* line = editor->findChild<QLineEdit*>())
            connect(line, &QLineEdit::returnPressed, this, &Tool::options_settled);
    }
    show_options();
    return bar;
}

const Step* MarkTool::own_selected_step() const {
    const Step* step = document().selected_step();
    return step != nullptr && step->filter == pattern_.filter ? step : nullptr;
}

void MarkTool::set_option(const std::string& id, const Value& value) try {
    if (own_selected_step() != nullptr) document().set_value(document().selected(), id, value);
    Step next = pattern_;
    next.set(id, value);
    output_info(next, {1, 1});
    pattern_ = next;
    show_options();
} catch (const UsageError& error) {
    emit refused(error.what());
}

void MarkTool::show_options() {
    const Step& step = own_selected_step() != nullptr ? *own_selected_step() : pattern_;
    for (size_t index = 0; index < editors_.size(); ++index) {
        const std::string& id = options_[index];
        editors_[index]->show_value(
            std::ranges::count(all_settings(), id, &Parameter::id) > 0 ? step.setting(id) : step.value(id), {});
    }
}

void MarkTool::begin_typing() const {
    auto* line = editors_.front()->findChild<QLineEdit*>();
    line->setFocus();
    line->selectAll();
}

std::optional<MarkFrame> MarkTool::frame_at(int index) const {
    const bool is_mark = index >= 0 && document().steps()[index].filter->group == Group::marks;
    return is_mark ? MarkFrame::of(document(), index, document().steps()[index]) : std::nullopt;
}

std::optional<MarkTool::Grab> MarkTool::grab_at(const Touch& touch) const {
    if (const std::optional<MarkFrame> frame = frame_at(document().selected())) {
        const QPolygonF handles = frame->handles();
        const auto near = std::ranges::find_if(
            handles, [&](QPointF handle) { return QLineF(handle, touch.point).length() <= touch.reach; });
        if (near != handles.end()) return Grab{document().selected(), *frame, near - handles.begin(), touch.point};
    }
    for (int index = document().step_count(); index-- > 0;) {
        // A tool that makes things must be able to make them on an overlay.
        const bool is_backdrop = document().steps()[index].filter->id == "overlay" && pattern_.filter->id != "overlay";
        const std::optional<MarkFrame> frame = is_backdrop ? std::nullopt : frame_at(index);
        if (frame && frame->is_hit(touch.point, touch.reach / 2)) return Grab{index, *frame, -1, touch.point};
    }
    return std::nullopt;
}

void MarkTool::press(const Touch& touch) {
    grab_ = grab_at(touch);
    if (grab_) {
        document().select(grab_->index);
    } else if (const int end = document().step_count();
               pattern_.filter->id != "overlay" && document().input_info(end)) {
        const Step step = MarkFrame::of(document(), end, pattern_).value().put_at(touch.point);
        grab_ = {end, MarkFrame::of(document(), end, step).value(), pattern_.filter->id == "draw" ? 1 : -1, touch.point,
                 true};
    }
    if (grab_) document().begin_drag();
}

void MarkTool::drag(const Touch& touch) {
    // A click only selects.
    const bool has_begun = document().stack() != document().stack_before_drag();
    if (!grab_ || (!has_begun && QLineF(grab_->start, touch.point).length() < touch.reach / 3)) return;
    if (grab_->is_new && grab_->handle < 0) return;
    store(grab_->handle < 0 ? grab_->frame.moved(grab_->start, touch.point)
                            : grab_->frame.with_handle_at(grab_->handle, touch.point));
}

void MarkTool::release(const Touch& touch) {
    const bool writes = grab_ && grab_->is_new && grab_->handle < 0;
    if (writes) {
        Step step = grab_->frame.put_at(touch.point);
        if (step.text("text").empty()) step.set("text", tr("Text").toStdString());
        store(step);
    }
    const bool rewrites = grab_ && grab_->is_second_click && document().stack() == document().stack_before_drag();
    end_drag();
    if ((writes || rewrites) && document().selected_step() != nullptr &&
        document().selected_step()->filter->id == "text")
        emit typing_wanted();
}

void MarkTool::double_click(const Touch& touch) {
    press(touch);
    if (grab_) grab_->is_second_click = true;
}

void MarkTool::store(const Step& step) try {
    Grab& grab = grab_.value();
    Stack stack = document().stack();
    const QString label = QString::fromStdString(step.label());
    if (grab.index > document().step_count() ||
        (!grab.is_new && (grab.index == document().step_count() || stack.steps[grab.index].filter != step.filter)))
        return end_drag();
    if (grab.is_new) stack.steps.insert(stack.steps.begin() + grab.index, step)->identity = {};
    stack.steps[grab.index].values = step.values;
    const QString description =
        grab.index >= std::ssize(document().stack_before_drag().steps) ? tr("Add %1") : tr("Move %1");
    grab.is_new = false;
    document().edit(std::move(stack), grab.index, description.arg(label), "place");
} catch (const UsageError& error) {
    end_drag();
    emit refused(error.what());
}

void MarkTool::end_drag() {
    if (std::exchange(grab_, std::nullopt)) document().end_drag();
}

bool MarkTool::takes_key(int key) const {
    return (key == Qt::Key_Delete || key == Qt::Key_Backspace) && !grab_ && frame_at(document().selected());
}

void MarkTool::press_key(int /*key*/, const Touch& /*touch*/) { document().remove_step(document().selected()); }

Qt::CursorShape MarkTool::cursor(const Touch& touch) const {
    const std::optional<Grab> grab = grab_at(touch);
    if (grab) return grab->handle < 0 ? Qt::SizeAllCursor : Qt::PointingHandCursor;
    return pattern_.filter->id == "overlay" ? Qt::ArrowCursor : Qt::CrossCursor;
}

void MarkTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    const std::optional<MarkFrame> frame = frame_at(document().selected());
    if (!frame) return;
    const QPolygonF handles = to_canvas.map(frame->handles());
    QPainterPath rings;
    for (const QPointF handle : handles) rings.addEllipse(handle, 4, 4);
    if (handles.size() > 2) draw_outlined(painter, to_canvas.map(frame->outline()), theme::text, 1, Qt::DashLine);
    draw_outlined(painter, rings, theme::accent, 1.5);
}

}  // namespace warpshop
