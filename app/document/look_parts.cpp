#include "app/document/look_parts.h"

#include <algorithm>

#include "app/document/photo_steps.h"
#include "gpu/core/group.h"

namespace warpshop {
namespace {

/// Nothing for a step that stays with its picture.
std::optional<LookPart> look_part_of(const Step& step) {
    const Filter& filter = *step.filter;
    if (filter.id == "develop") return std::nullopt;
    if (filter.warp != nullptr) return filter.id == "lens" ? LookPart::lens : LookPart::frame;
    if (filter.group == Group::marks) return LookPart::marks;
    if (step.belongs_to_one_picture()) {
        Step switched_on = step;
        switched_on.enabled = true;
        return switched_on.hides() || filter.group == Group::retouch ? std::nullopt : std::optional(LookPart::local);
    }
    if (filter.id == "vignette" || filter.id == "grain") return LookPart::effects;
    return filter.group == Group::light    ? LookPart::light
           : filter.group == Group::color  ? LookPart::color
           : filter.group == Group::detail ? LookPart::detail
                                           : LookPart::effects;
}

bool is_of_usual_look(const Step& step) {
    const std::optional<LookPart> part = look_part_of(step);
    return part && usual_look_parts().contains(*part);
}

void insert_soundly(std::vector<Step>& steps, const Step& step) {
    if (look_part_of(step) == LookPart::local) {
        add_local_step(steps, step);
    } else {
        steps.insert(steps.begin() + sound_place(steps, step.filter->id), step);
    }
}

/// The white, the denoising and the sharpening are parts of a look, though the frame is not.
void paste_development(std::vector<Step>& own, const std::vector<Step>& other, const LookParts& parts) {
    const auto is_develop = [](const Step& step) { return step.filter->id == "develop"; };
    const auto theirs = std::ranges::find_if(other, is_develop);
    auto ours = std::ranges::find_if(own, is_develop);
    if (ours == own.end() && theirs == other.end()) return;
    if (ours == own.end()) ours = own.emplace(own.begin(), theirs->filter);
    const Step pasted = theirs == other.end() ? Step(ours->filter) : *theirs;
    for (const Parameter& parameter : ours->filter->parameters) {
        const bool is_white = parameter.id == "kelvin" || parameter.id == "tint";
        if (parameter.id != "frame" && parts.contains(is_white ? LookPart::white : LookPart::detail))
            ours->set(parameter.id, pasted.value(parameter.id));
    }
}

/// The steps that name no place, each from the side that the parts choose.
std::vector<Step> mixed_look(const std::vector<Step>& own, const std::vector<Step>& other, const LookParts& parts) {
    const auto is_chosen = [&](const Step& step) { return parts.contains(look_part_of(step).value()); };
    std::vector<Step> look;
    for (const Step& step : other) {
        if (is_of_usual_look(step) && is_chosen(step)) look.push_back(step);
    }
    const bool keeps_own_order = look.empty();
    for (const Step& step : own) {
        if (is_of_usual_look(step) && !is_chosen(step))
            keeps_own_order ? look.push_back(step) : insert_soundly(look, step);
    }
    // One step holds both the exposure and the white of a picture that is no RAW.
    const Step white = panel_values(parts.contains(LookPart::white) ? other : own, "exposure");
    const Step light = panel_values(look, "exposure");
    if (white.value("temperature") != light.value("temperature") || white.value("tint") != light.value("tint"))
        set_panel_values(look, "exposure",
                         {{"temperature", white.value("temperature")}, {"tint", white.value("tint")}});
    return look;
}

}  // namespace

LookParts usual_look_parts() {
    return {LookPart::white, LookPart::light, LookPart::color, LookPart::detail, LookPart::effects};
}

Stack with_look_of(const Stack& own, const Stack& other, const LookParts& parts) {
    const std::vector<Step> ours = without_given(own).steps;
    const std::vector<Step> theirs = without_given(other).steps;
    const auto is_chosen = [&](const Step& step) {
        const std::optional<LookPart> part = look_part_of(step);
        return part && parts.contains(*part);
    };
    const bool takes_whole_look = std::ranges::includes(parts, usual_look_parts());
    Stack mixed{{}, takes_whole_look ? other.precision : std::max(own.precision, other.precision)};
    for (const Step& step : ours) {
        const bool is_untouched = !step.enabled && step.mask.empty() && step.values == Step(step.filter).values;
        const bool is_replaced = step.filter->warp != nullptr && is_chosen(step);
        if (!is_of_usual_look(step) && !is_untouched && !is_replaced) mixed.steps.push_back(step);
    }
    paste_development(mixed.steps, theirs, parts);
    // Turns and crops do not commute, so they keep their order.
    ptrdiff_t frame_end = 0;
    for (const Step& step : theirs) {
        if (is_of_usual_look(step) || !is_chosen(step)) continue;
        if (step.filter->warp != nullptr) {
            frame_end = std::max<ptrdiff_t>(frame_end, sound_place(mixed.steps, step.filter->id));
            mixed.steps.insert(mixed.steps.begin() + frame_end++, step);
        } else if (std::ranges::count(mixed.steps, step) == 0) {
            insert_soundly(mixed.steps, step);
        }
    }
    // The look is for the picture as it is framed, and what is painted on goes over it.
    const auto place = std::ranges::find_if(mixed.steps, [](const Step& step) {
        return !step.mask.empty() || step.filter->hiding == Hiding::covers || step.filter->group == Group::marks;
    });
    const std::vector<Step> look = mixed_look(ours, theirs, parts);
    mixed.steps.insert(place, look.begin(), look.end());
    check_limits(mixed.steps);
    return mixed;
}

}  // namespace warpshop
