#include "app/document/photo_steps.h"

#include <algorithm>
#include <numeric>

#include "app/document/document.h"
#include "app/files/picture.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

/// Noise and dust go before anything strengthens them. The frame comes before what is drawn on it, and all that suits a
/// scene's light before the look.
constexpr auto order = std::to_array<std::string_view>(
    {"develop",     "lens",   "denoise", "heal",   "remove",   "exposure", "tone", "color",  "flip",
     "perspective", "rotate", "crop",    group_id, "unsharp",  "vignette", "look", "curves", "mixer",
     "grade",       "lut",    "grain",   "fill",   "pixelate", "overlay",  "draw", "text"});

bool is_known(std::string_view filter) { return std::ranges::count(order, filter) > 0; }

/// A picture may have many of these, each with a place of its own.
bool is_placed_by_a_tool(const Filter& filter) {
    return filter.hiding == Hiding::covers || filter.group == Group::marks || filter.fills_mask;
}

bool is_untouched(const Step& step) {
    return step.values == Step(step.filter).values || step.values == neutral_step(step.filter->id).values;
}

}  // namespace

Step neutral_step(std::string_view filter) {
    if (filter == "denoise") return parse_step("denoise:strength=0,color=0");
    if (filter == "unsharp") return parse_step("unsharp:amount=0,sigma=1");
    Step step(find_filter(filter));
    if (filter == "vignette" || filter == "grain") step.set("amount", 0.0);
    return step;
}

int panel_step(std::span<const Step> steps, std::string_view filter) {
    for (const bool is_on : {true, false}) {
        // One that is switched off with values of its own is kept for later.
        const auto found = std::ranges::find_if(steps, [&](const Step& step) {
            return step.filter->id == filter && !step.is_blended() && step.enabled == is_on &&
                   (is_on || step.capture.facts || is_untouched(step));
        });
        if (found != steps.end()) return static_cast<int>(found - steps.begin());
    }
    return -1;
}

Step panel_values(std::span<const Step> steps, std::string_view filter) {
    const int index = panel_step(steps, filter);
    Step step = index >= 0 && steps[index].enabled ? steps[index] : neutral_step(filter);
    if (filter == "denoise" && step.number("color") < 0) step.set("color", step.number("strength"));
    return step;
}

bool is_in_panel(std::span<const Step> steps, int index) {
    const Step& step = steps[index];
    return is_known(step.filter->id) &&
           (step.is_group() || step.filter->warp != nullptr || is_placed_by_a_tool(*step.filter) ||
            panel_step(steps, step.filter->id) == index);
}

int sound_place(std::span<const Step> steps, std::string_view filter) {
    const auto should_follow = [own = std::ranges::find(order, filter)](const Step& step) {
        const bool is_local = !step.mask.empty() && !is_placed_by_a_tool(*step.filter);
        const auto* rank = std::ranges::find(order, is_local ? group_id : step.filter->id);
        // The lab's first steps wait there switched off.
        return rank != order.end() && rank > own && (step.enabled || step.filter->warp == nullptr);
    };
    // A RAW's first two steps stay first.
    const auto first =
        std::ranges::find_if(steps, [](const Step& step) { return !step.capture.facts || step.filter->id == "look"; });
    return static_cast<int>(std::find_if(first, steps.end(), should_follow) - steps.begin());
}

int add_local_step(std::vector<Step>& steps, Step step) {
    const auto adjusts_object = [](const Step& each) {
        return each.is_group() && std::ranges::count(each.mask, Form::object, &Shape::form) > 0;
    };
    const int place = sound_place(steps, step.filter->fills_mask ? std::string_view(step.filter->id) : group_id);
    steps.insert(steps.begin() + place, std::move(step));
    std::vector<int> places(steps.size());
    std::iota(places.begin(), places.end(), 0);
    const auto after_objects = std::find_if(steps.rbegin(), steps.rend(), adjusts_object).base() - steps.begin();
    std::stable_partition(places.begin(), places.begin() + after_objects,
                          [&](int index) { return !steps[index].filter->fills_mask; });
    std::vector<Step> sorted;
    for (const int index : places) sorted.push_back(std::move(steps[index]));
    steps = std::move(sorted);
    return static_cast<int>(std::ranges::find(places, place) - places.begin());
}

QString form_label(Form form) {
    const std::array labels{QObject::tr("Gradient"), QObject::tr("Rectangle"), QObject::tr("Ellipse"),
                            QObject::tr("Brush"),    QObject::tr("Tones"),     QObject::tr("Colour"),
                            QObject::tr("Object")};
    return labels.at(static_cast<size_t>(form));
}

// By De Morgan's laws.
Mask inverted(Mask mask) {
    for (Shape& shape : mask) {
        if (shape.combine == Combine::intersect) shape.invert = !shape.invert;
        shape.combine = shape.combine == Combine::add ? Combine::subtract : Combine::add;
    }
    return mask;
}

int set_panel_values(std::vector<Step>& steps, std::string_view filter, const NamedValues& values) {
    Step step = panel_values(steps, filter);
    for (const auto& [id, value] : values) step.set(id, value);
    int index = panel_step(steps, filter);
    if (index < 0) {
        index = sound_place(steps, filter);
        steps.insert(steps.begin() + index, step);
    }
    Step& own = steps[index];
    own.values = step.values;
    own.enabled = own.capture.facts || step.values != neutral_step(filter).values;
    return index;
}

void adjust(Document& document, int group, std::string_view filter, const NamedValues& values,
            const QString& description) {
    Stack stack = document.stack();
    int selected = group;
    if (group == whole_picture) {
        selected = set_panel_values(stack.steps, filter, values);
    } else {
        stack.steps.at(group).enabled = true;
        set_panel_values(stack.steps[group].members, filter, values);
    }
    // A stack that is already broken takes any value, or it could not be mended.
    if (document.input_info(document.step_count())) output_info(stack.steps, document.source().picture->image.info());
    document.edit(std::move(stack), selected, description, values.front().first);
}

}  // namespace warpshop
