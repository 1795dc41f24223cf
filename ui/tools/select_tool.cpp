#include "ui/tools/select_tool.h"

#include <QComboBox>
#include <QUndoStack>

#include "app/document/settings.h"
#include "app/render/selector.h"
#include "app/select/model_file.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/marks.h"
#include "ui/dialogs/model_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// Few digits keep a recipe short.
Point held_on_source(Point fractions) {
    const auto held = [](double value) { return std::round(std::clamp(value, 0.0, 1.0) * 1e5) / 1e5; };
    return {held(fractions.x), held(fractions.y)};
}

std::pair<uint64_t, Mask> selected_mask(const Document& document) {
    const Step* step = document.selected_step();
    return step == nullptr ? std::pair<uint64_t, Mask>() : std::pair(step->identity.number, step->mask);
}

void draw_prompt(QPainter& painter, QPointF place, bool is_inside) {
    painter.setPen(QPen(mark_shadow, 2));
    painter.setBrush(is_inside ? theme::accent : theme::text);
    painter.drawEllipse(place, 7, 7);
    painter.setPen(QPen(Qt::black, 1.5));
    painter.drawLine(place - QPointF(3.5, 0), place + QPointF(3.5, 0));
    if (is_inside) painter.drawLine(place - QPointF(0, 3.5), place + QPointF(0, 3.5));
}

}  // namespace

SelectTool::SelectTool(const Workspace& workspace, QObject* parent)
    : MaskTool(workspace.document, parent), workspace_(workspace), selector_(new Selector(workspace.worker, this)) {
    connect(&workspace.canvas, &Canvas::tool_changed, this, &SelectTool::follow_tool);
    connect(&document(), &Document::source_changed, this, [this] {
        pending_.reset();
        selector_->drop_picture();
        if (workspace_.canvas.tool() == this) prepare();
    });
    for (const auto change : {&Document::steps_changed, &Document::selection_changed})
        connect(&document(), change, this, &SelectTool::follow_document);
    connect(&document(), &Document::steps_changed, this, &SelectTool::find_missing_outlines, Qt::QueuedConnection);
    connect(selector_, &Selector::busy_changed, this, &Tool::changed);
    connect(selector_, &Selector::fell_back, this, [this](const QString& reason) {
        workspace_.notices.tell(tr("Selecting runs on the CPU, because %1.").arg(reason));
    });
    connect(selector_, &Selector::failed, this, [this](const QString& cause) {
        pending_.reset();
        workspace_.notices.warn({cause});
    });
}

QString SelectTool::hint() const {
    return tr("Click an object, or drag a box around it. More clicks add; Ctrl takes away; Shift begins another.");
}

QString SelectTool::measure() const { return selector_->is_busy() ? tr("Looking at the picture…") : QString(); }

QWidget* SelectTool::make_options() {
    auto* chooser =
        described(new QComboBox, tr("Select: Size"), tr("The model proposes three masks. [ and ] go through them."));
    chooser->addItems({tr("Best guess"), tr("Smallest"), tr("Middle"), tr("Largest")});
    connect(chooser, &QComboBox::activated, this, [this](int choice) {
        choose(choice);
        emit options_settled();
    });
    const auto follow = [this, chooser] {
        const std::optional<Wish> wish = current();
        chooser->setEnabled(wish.has_value());
        chooser->setCurrentIndex(wish ? wish->choice : 0);
    };
    connect(this, &Tool::changed, chooser, follow);
    connect(&document(), &Document::steps_changed, chooser, follow);
    follow();
    return chooser;
}

void SelectTool::follow_tool() {
    if (workspace_.canvas.tool() != this) return;
    if (selecting_model().is_present()) return prepare();
    auto* dialog = new ModelDialog(selecting_model(), &workspace_.window);
    // Its thread may take a second to hear a Cancel, which must not hold up the window.
    connect(dialog, &QDialog::finished, this, [dialog] { QTimer::singleShot(2000, dialog, &QObject::deleteLater); });
    connect(dialog, &QDialog::rejected, this, &Tool::finished);
    connect(dialog, &QDialog::accepted, this, [this] {
        prepare();
        find_missing_outlines();
    });
    dialog->open();
}

void SelectTool::follow_document() {
    if (!pending_ || target_ == selected_mask(document())) return;
    pending_.reset();
    selector_->withdraw();
    emit changed();
}

void SelectTool::prepare() {
    if (document().is_open() && selecting_model().is_present())
        workspace_.attempt(
            [this] { selector_->prepare(document().source().picture, workspace_.settings.engine_options()); });
}

// A recipe may hold only the prompts.
void SelectTool::find_missing_outlines() {
    if (!sam::lacks_outlines(document().steps()) || document().history()->canRedo()) return;
    if (!selecting_model().is_present())
        return workspace_.notices.warn(
            {tr("These steps select an object, which needs the model. Mask › Select gets it.")});
    prepare();
    pending_.reset();
    selector_->ask([this, before = document().steps()](sam::Finder& finder) {
        std::vector<Step> steps = before;
        sam::find_outlines(steps, finder);
        return [this, before, steps] {
            if (document().steps() != before) return;
            workspace_.attempt([&] { document().edit(steps, document().selected(), tr("Find the objects")); });
        };
    });
}

const Selection* SelectTool::selected_object() const {
    const int shape = document().selected_shape();
    return shape < 0 ? nullptr : document().selected_step()->mask[shape].selection.content.get();
}

std::optional<SelectTool::Wish> SelectTool::current() const {
    if (pending_) return pending_;
    const Selection* object = selected_object();
    if (object == nullptr || begins_adjustment()) return std::nullopt;
    return Wish{object->prompts, object->choice, document().selected_shape()};
}

void SelectTool::drag(const Touch& touch) {
    if (dragged_) dragged_->setP2(touch.point);
}

void SelectTool::release(const Touch& touch) {
    drag(touch);
    const std::optional<QLineF> line = std::exchange(dragged_, std::nullopt);
    const std::optional<MaskSpace> shown = space();
    if (!line || !shown) return;
    const auto place = [&](QPointF point) { return shown->to_fractions(to_plane(Touch{point}, *shown)); };
    const bool takes_away = touch.modifiers.testFlag(Qt::ControlModifier);
    const bool is_box = std::min(std::abs(line->dx()), std::abs(line->dy())) >= touch.reach;
    const bool is_another = is_box || touch.modifiers.testFlag(Qt::ShiftModifier);
    const std::optional<Wish> before = current();
    const bool goes_on = before && !is_another;
    Wish wish = goes_on ? *before
                        : Wish{.prompts = {},
                               .combine = takes_away ? Combine::subtract : Combine::add,
                               .stays = touch.modifiers != Qt::NoModifier};
    if (is_box) {
        // On a turned picture, the upright box that holds it.
        const QRectF box(line->p1(), line->p2());
        const std::array corners{place(box.topLeft()), place(box.topRight()), place(box.bottomLeft()),
                                 place(box.bottomRight())};
        const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
        const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
        wish.prompts.box = {held_on_source({left.x, top.y}), held_on_source({right.x, bottom.y})};
    } else {
        const Point point = place(line->p1());
        if (std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > 1) return;
        if (wish.prompts.points.size() + wish.prompts.without.size() == max_prompt_points)
            return emit refused(tr("An object takes at most %1 clicks. Shift begins another.").arg(max_prompt_points));
        // The largest mask tends to keep what is taken away.
        if (takes_away) wish.choice = 0;
        (goes_on && takes_away ? wish.prompts.without : wish.prompts.points).push_back(held_on_source(point));
    }
    ask(wish);
}

bool SelectTool::takes_key(int key) const {
    return (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight || key == Qt::Key_Delete) &&
           selected_object() != nullptr;
}

void SelectTool::press_key(int key, const Touch& /*touch*/) {
    if (key == Qt::Key_Delete) return document().remove_shape(document().selected(), document().selected_shape());
    const std::optional<Wish> wish = current();
    const int choice = !wish || wish->choice == 0 ? best_ : wish->choice;
    choose(std::clamp(choice + (key == Qt::Key_BracketRight ? 1 : -1), 1, proposal_count));
}

void SelectTool::choose(int choice) {
    std::optional<Wish> wish = current();
    if (!wish || std::exchange(wish->choice, choice) == choice) return;
    ask(*wish);
}

void SelectTool::ask(const Wish& wish) {
    if (!selecting_model().is_present()) return follow_tool();
    prepare();
    pending_ = wish;
    target_ = selected_mask(document());
    selector_->ask([this, wish](sam::Finder& finder) {
        return [this, wish, findings = finder.find(wish.prompts)] { store(wish, findings); };
    });
    emit changed();
}

void SelectTool::store(const Wish& wish, const sam::Findings& findings) {
    pending_.reset();
    best_ = findings.best;
    if (const Edit* begun = begin_edit(wish.shape || wish.stays)) {
        const bool is_there = wish.shape && !begun->is_new;
        const size_t index = is_there ? *wish.shape : begun->mask.size();
        Shape shape = is_there ? begun->mask.at(index) : Shape{.form = Form::object, .combine = wish.combine};
        shape.selection = findings.selection(wish.choice);
        put_shape(index, shape, tr("select an object"));
    }
    end_edit();
    emit changed();
}

Qt::CursorShape SelectTool::cursor(const Touch& /*touch*/) const {
    return selector_->is_busy() ? Qt::BusyCursor : Qt::CrossCursor;
}

void SelectTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (dragged_) {
        const QRectF box = QRectF(dragged_->p1(), dragged_->p2()).normalized();
        draw_outlined(painter, path_through(to_canvas.mapRect(box)), theme::text, 1);
    }
    const std::optional<Wish> wish = current();
    const std::optional<MaskSpace> shown = space();
    if (!wish || !shown) return;
    const auto on_canvas = [&](Point point) { return to_canvas.map(on_picture(shown->from_fractions(point), *shown)); };
    if (const auto& box = wish->prompts.box) {
        const auto [from, to] = *box;
        const QList corners{on_canvas(from), on_canvas({to.x, from.y}), on_canvas(to), on_canvas({from.x, to.y}),
                            on_canvas(from)};
        draw_outlined(painter, path_through(corners), theme::text, 1, Qt::DashLine);
    }
    for (const Point point : wish->prompts.points) draw_prompt(painter, on_canvas(point), true);
    for (const Point point : wish->prompts.without) draw_prompt(painter, on_canvas(point), false);
}

}  // namespace warpshop
