#include "app/document/document.h"

#include <QFileInfo>
#include <QLocale>
#include <QUndoGroup>
#include <QUndoStack>
#include <algorithm>
#include <set>

#include "app/document/photo_steps.h"
#include "app/document/white_balance.h"
#include "app/files/measured.h"
#include "gpu/core/backend.h"
#include "gpu/core/error.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/placeholder.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

std::optional<ImageInfo> info_after(const Step& step, const std::optional<ImageInfo>& input, uint64_t max_pixels) {
    try {
        return input && step.enabled ? output_info(step, *input, max_pixels) : input;
    } catch (const UsageError&) {
        return std::nullopt;
    }
}

QString label_of(const Step& step) { return QString::fromStdString(step.label()); }

QString describe_setting(std::string_view id, const Value& value) {
    QString name = QString::fromUtf8(id);
    if (const auto* number = std::get_if<double>(&value)) return name + ' ' + QLocale().toString(*number);
    const QString text = QString::fromStdString(format_value(value));
    return text.contains('/') ? name : name + ' ' + text;
}

/// A look that the user has not placed stays before the first step that needs it.
void move_look_along(std::vector<Step> before, std::vector<Step>& after) {
    const auto is_look = [](const Step& step) { return step.filter->id == "look" && step.capture.facts; };
    const auto old = std::ranges::find_if(before, is_look);
    const auto look = std::ranges::find_if(after, is_look);
    if (old == before.end() || look == after.end() || look->identity.number != old->identity.number) return;
    const ptrdiff_t old_place = old - before.begin();
    before.erase(old);
    if (place_for_look(before) != old_place) return;
    Step moved = std::move(*look);
    after.erase(look);
    after.insert(after.begin() + place_for_look(after), std::move(moved));
}

}  // namespace

/// Holds the state that the document is not in, and swaps it in either direction.
class Document::Edit : public QUndoCommand {
public:
    Edit(Document& document, Stack stack, int selected, const QString& description, std::string_view parameter)
        : QUndoCommand(description),
          document_(document),
          other_(std::move(stack)),
          selected_before_(document.selected_),
          selected_after_(selected),
          parameter_(parameter),
          drag_(document.drag_),
          catalogue_(document.catalogues_followed_) {}

    void redo() override { swap_in(selected_after_); }
    void undo() override { swap_in(parameter_.empty() ? selected_before_ : selected_after_); }
    int id() const override { return drag_ != 0 && !parameter_.empty() ? drag_ : -1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto* later = static_cast<const Edit*>(command);
        if (later->parameter_ != parameter_) return false;
        selected_after_ = later->selected_after_;
        setText(later->text());
        setObsolete(other_ == document_.stack_);
        return true;
    }

private:
    void swap_in(int selected) {
        if (std::exchange(catalogue_, document_.catalogues_followed_) != document_.catalogues_followed_)
            other_ = rebound(std::move(other_));
        other_ = std::exchange(document_.stack_, document_.for_this_picture(std::move(other_)));
        document_.announce(std::min(selected, document_.step_count() - 1), parameter_);
        emit document_.edited();
    }

    Document& document_;
    Stack other_;
    int selected_before_;
    int selected_after_;
    std::string parameter_;
    int drag_;
    /// The one that `other_` is bound to.
    int catalogue_;
};

Stack starting_stack(Layout layout) {
    const bool is_lab = layout == Layout::lab;
    Stack stack{{}, is_lab ? Precision::file : Precision::full};
    for (const char* id : is_lab ? std::array{"box", "sobel", "rotate"} : std::array{"exposure", "tone", "color"}) {
        stack.steps.emplace_back(find_filter(id)).enabled = false;
    }
    return stack;
}

bool is_a_starting_stack(const Stack& stack) {
    const Stack own = without_given(stack);
    return own == starting_stack(Layout::lab) || own == starting_stack(Layout::photo);
}

Document::Document(QObject* parent) : QObject(parent), histories_(new QUndoGroup(this)) { close(); }

Document::~Document() = default;

void Document::open(Source source, Stack stack) {
    Shelved left{source_.path, std::move(stack_), std::move(history_)};
    const bool is_worth_keeping = !left.path.isEmpty() && left.path != source.path && left.history->count() > 0;
    Shelved found = unshelve(source.path, stack);
    source_ = std::move(source);
    saved_stack_ = in_effect(for_this_picture(stack));
    stack_ = for_this_picture(found.later_edits.empty() ? std::move(stack) : rebound(std::move(found.stack)));
    saved_file_ = last_picture_ = {};
    source_change_noticed_ = false;
    selected_ = stack_.steps.empty() ? -1 : 0;
    selected_parameter_.clear();
    drag_ = 0;
    history_ = std::move(found.history);
    histories_->addStack(history_.get());
    histories_->setActiveStack(history_.get());
    if (is_worth_keeping) shelve(std::move(left));
    {
        const QSignalBlocker quiet(this);
        for (const auto& [later, description] : found.later_edits) edit(rebound(later), 0, description);
    }
    emit source_changed();
    emit steps_changed();
    emit selection_changed();
    emit modified_changed();
}

void Document::shelve(Shelved entry) {
    constexpr size_t most_shelved = 2000;
    shelf_.push_back(std::move(entry));
    if (shelf_.size() > most_shelved) shelf_.pop_front();
}

Document::Shelved Document::unshelve(const QString& path, const Stack& stack) {
    if (const auto place = std::ranges::find(shelf_, path, &Shelved::path); place != shelf_.end()) {
        Shelved entry = std::move(*place);
        shelf_.erase(place);
        // An untouched picture has no sidecar, and so starts as the layout of the moment has it.
        const bool is_untouched = is_a_starting_stack(entry.newest()) && is_a_starting_stack(stack);
        if (is_untouched || without_given(rebound(entry.newest())) == without_given(stack)) return entry;
    }
    return {path, stack, std::make_unique<QUndoStack>()};
}

void Document::note_edit_of(const QString& path, const Stack& before, const Stack& after, const QString& description) {
    Shelved entry = unshelve(path, before);
    entry.later_edits.emplace_back(after, description);
    shelve(std::move(entry));
}

void Document::restart_with(Stack stack) {
    if (history_->count() > 0 || !is_a_starting_stack(stack_)) return;
    stack_ = for_this_picture(std::move(stack));
    announce(0, {});
}

bool Document::shows(const Source& source) const {
    return is_open() && source.picture->image.view().data == source_.picture->image.view().data;
}

void Document::renew_metadata(const Metadata& metadata) {
    auto renewed = std::make_shared<Picture>(sharing_pixels(source_.picture));
    renewed->metadata = metadata;
    source_.picture = std::move(renewed);
    source_change_noticed_ = false;
    emit modified_changed();
}

void Document::close() { open({}, {}); }

int Document::find_step(std::string_view filter) const {
    if (selected_ >= 0 && stack_.steps[selected_].filter->id == filter) return selected_;
    const auto found = std::find_if(stack_.steps.begin(), stack_.steps.end(),
                                    [&](const Step& step) { return step.filter->id == filter; });
    return found == stack_.steps.end() ? -1 : static_cast<int>(found - stack_.steps.begin());
}

std::optional<ImageInfo> Document::input_info(int index) const { return input_infos().at(index); }

std::vector<std::optional<ImageInfo>> Document::input_infos() const {
    std::vector<std::optional<ImageInfo>> infos(1);
    if (is_open()) infos[0] = source_.picture->image.info();
    for (const Step& step : stack_.steps) infos.push_back(info_after(step, infos.back(), max_pixels_));
    return infos;
}

void Document::select(int index, std::string_view parameter) {
    if (index == selected_ && (parameter.empty() || parameter == selected_parameter_)) return;
    selected_ = index;
    selected_parameter_ = parameter;
    emit selection_changed();
}

int Document::selected_shape() const {
    const Step* step = selected_step();
    return step == nullptr ? -1 : std::min(selected_shape_, static_cast<int>(step->mask.size()) - 1);
}

void Document::select_shape(int index, int shape) {
    if (index == selected_ && shape == selected_shape_) return;
    selected_ = index;
    selected_shape_ = std::max(shape, 0);
    selected_parameter_ = mask_parameter;
    emit selection_changed();
}

void Document::set_value(int index, std::string_view id, const Value& value) {
    std::vector<Step> steps = stack_.steps;
    Step& step = steps.at(index);
    if (id == "variant") {
        step = with_variant(step, format_value(value));
    } else if (step.capture.sensor() != nullptr && step.filter->id == "develop") {
        step = with_development_value(step, id, value);
    } else {
        step.set(id, value);
    }
    step.enabled = true;
    // A step that is already broken takes any value, or it could not be mended one value at a time.
    const auto input = input_info(index);
    if (input && info_after(stack_.steps[index], input, max_pixels_)) output_info(step, *input, max_pixels_);

    const QString description = label_of(step) + ": " + describe_setting(id, value);
    push({std::move(steps), stack_.precision}, index, description, id);
}

void Document::set_value_in(std::string_view filter, std::string_view id, const Value& value) {
    if (const int index = find_step(filter); index >= 0) return set_value(index, id, value);
    Stack stack = stack_;
    const int place = sound_place(stack.steps, filter);
    Step& step = *stack.steps.emplace(stack.steps.begin() + place, find_filter(filter));
    step.set(id, value);
    const QString description = tr("Add %1").arg(label_of(step));
    push(std::move(stack), place, description, id);
}

void Document::set_mask(int index, Mask mask, const QString& description) {
    Stack stack = stack_;
    Step& step = stack.steps.at(index);
    step.set_mask(std::move(mask));
    step.enabled = true;
    const QString entry = label_of(step) + ": " + description;
    push(std::move(stack), index, entry, mask_parameter);
}

void Document::remove_shape(int index, int shape) {
    Step step = steps().at(index);
    step.mask.erase(step.mask.begin() + shape);
    replace_step(index, step, tr("%1: remove a shape").arg(label_of(step)));
}

void Document::set_precision(Precision precision) {
    edit({steps(), precision}, selected_,
         precision == Precision::full ? tr("Full precision") : tr("The file's precision"));
}

void Document::set_enabled(int index, bool enabled) {
    Step step = stack_.steps.at(index);
    step.enabled = enabled;
    replace_step(index, step, (enabled ? tr("Switch on %1") : tr("Switch off %1")).arg(label_of(step)));
}

void Document::add_step(const Step& step) {
    std::vector<Step> steps = stack_.steps;
    steps.push_back(step);
    edit(std::move(steps), step_count(), tr("Add %1").arg(label_of(step)));
}

void Document::replace_step(int index, const Step& step, const QString& description) {
    std::vector<Step> steps = stack_.steps;
    steps.at(index) = step;
    edit(std::move(steps), index, description);
}

void Document::duplicate_step(int index) {
    std::vector<Step> steps = stack_.steps;
    steps.insert(steps.begin() + index, stack_.steps.at(index));
    edit(std::move(steps), index + 1, tr("Duplicate %1").arg(label_of(stack_.steps[index])));
}

void Document::remove_step(int index) {
    if (const Step& step = stack_.steps.at(index); step.capture.facts)
        return replace_step(index, Step(step.filter), tr("Reset %1").arg(label_of(step)));
    const QString description = tr("Remove %1").arg(label_of(stack_.steps.at(index)));
    std::vector<Step> steps = stack_.steps;
    steps.erase(steps.begin() + index);
    edit(std::move(steps), index, description);
}

void Document::move_step(int from, int to) {
    std::vector<Step> steps = stack_.steps;
    const Step& moved = stack_.steps.at(from);
    to = std::clamp(to, 0, step_count() - 1);
    steps.erase(steps.begin() + from);
    steps.insert(steps.begin() + to, moved);
    push({std::move(steps), stack_.precision}, to, tr("Move %1").arg(label_of(moved)), {}, false);
}

void Document::edit(std::vector<Step> steps, int selected, const QString& description) {
    edit({std::move(steps), stack_.precision}, selected, description);
}

void Document::edit(Stack stack, int selected, const QString& description, std::string_view parameter) {
    push(std::move(stack), selected, description, parameter);
}

void Document::follow_catalogue() {
    ++catalogues_followed_;
    const bool was_saved = !is_modified();
    Stack followed = rebound(stack_);
    if (saved_stack_) saved_stack_ = was_saved ? in_effect(followed) : rebound(*saved_stack_);
    if (followed == stack_) return;
    stack_ = std::move(followed);
    announce(selected_, selected_parameter_);
}

void Document::begin_drag() {
    before_drag_ = stack_;
    drag_ = ++drags_begun_;
}

void Document::end_drag() { drag_ = 0; }

bool Document::is_modified() const { return is_open() && saved_stack_ != in_effect(stack_); }

void Document::set_saved_stack(const std::optional<Stack>& stack, const WrittenFile& file) {
    saved_stack_ = stack ? std::optional(in_effect(*stack)) : std::nullopt;
    saved_file_ = file;
    emit modified_changed();
}

bool Document::source_file_has_changed() const {
    if (source_.path.isEmpty()) return false;
    const FileVersion& opened = source_.picture->metadata.origin.version;
    return opened.exists() && FileVersion::at(source_.path) != opened;
}

QStringList Document::notice_changed_files() {
    const auto change_of = [](const QString& path) {
        return (QFileInfo::exists(path) ? tr("Another program has changed %1.") : tr("%1 has been moved or deleted."))
            .arg(QFileInfo(path).fileName());
    };
    QStringList news;
    if (source_file_has_changed() && !std::exchange(source_change_noticed_, true)) {
        news += change_of(source_.path) + ' ' + tr("You are editing the picture as it was opened.");
    }
    if (saved_file_.has_changed()) {
        news += change_of(saved_file_.path) + ' ' + tr("Your edits are no longer saved there.");
        set_saved_stack(std::nullopt);
    }
    return news;
}

Stack Document::for_this_picture(Stack stack) const {
    if (!is_open()) return completed(std::move(stack), nullptr);
    const Origin& origin = source_.picture->metadata.origin;
    return completed(with_levels_for(std::move(stack), source_.picture->image.view(), origin), origin.capture);
}

void Document::push(Stack stack, int selected, const QString& description, std::string_view parameter,
                    bool look_follows) {
    std::set<uint64_t> taken;
    for (Step& step : stack.steps) {
        if (!taken.insert(step.identity.number).second) step.identity = {};
    }
    selected = std::min(std::max(selected, 0), static_cast<int>(stack.steps.size()) - 1);
    const uint64_t chosen = selected < 0 ? 0 : stack.steps[selected].identity.number;
    stack = for_this_picture(std::move(stack));
    if (look_follows) move_look_along(stack_.steps, stack.steps);
    check_limits(stack.steps);
    const auto place = std::ranges::find(stack.steps, chosen, [](const Step& step) { return step.identity.number; });
    selected = std::min(static_cast<int>(place - stack.steps.begin()), static_cast<int>(stack.steps.size()) - 1);
    if (stack == stack_) {
        select(selected, parameter);
    } else {
        history_->push(new Edit(*this, std::move(stack), selected, description, parameter));
    }
}

void Document::announce(int selected, const std::string& parameter) {
    const bool same_selection = !parameter.empty() && selected == selected_ && parameter == selected_parameter_;
    selected_ = selected;
    selected_parameter_ = parameter;
    emit steps_changed();
    if (!same_selection) emit selection_changed();
    emit modified_changed();
}

}  // namespace warpshop
