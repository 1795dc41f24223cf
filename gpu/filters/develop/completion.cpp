#include "gpu/filters/develop/completion.h"

#include <algorithm>

#include "gpu/core/capture.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

/// Leaves only the last step of that filter, and gives it.
std::vector<Step>::iterator only_last(std::vector<Step>& steps, std::string_view id) {
    const auto is_one = [id](const Step& step) { return step.filter->id == id; };
    while (std::ranges::count_if(steps, is_one) > 1) steps.erase(std::ranges::find_if(steps, is_one));
    return std::ranges::find_if(steps, is_one);
}

void begin_with(std::vector<Step>& steps, std::string_view id) {
    if (const auto found = only_last(steps, id); found != steps.end()) {
        std::rotate(steps.begin(), found, found + 1);
    } else {
        steps.emplace(steps.begin(), find_filter(id));
    }
}

}  // namespace

Stack completed(Stack stack, const std::shared_ptr<const Capture>& capture) {
    std::vector<Step>& steps = stack.steps;
    if (capture && capture->sensor) {
        begin_with(steps, "lens");
        begin_with(steps, "develop");
        steps.front().enabled = true;
    }
    if (capture) {
        const auto look = only_last(steps, "look");
        if (look == steps.end()) steps.emplace(steps.begin() + place_for_look(steps), find_filter("look"));
    }
    for (Step& step : steps) step.capture = {step.filter->is_given ? capture : nullptr};
    return stack;
}

Stack unedited(const Stack& stack) {
    Stack kept;
    std::shared_ptr<const Capture> capture;
    for (const Step& step : stack.steps) {
        if (step.capture.facts) capture = step.capture.facts;
        if (step.filter->warp == nullptr || (!step.enabled && !step.capture.facts)) continue;
        Step& copy = kept.steps.emplace_back(with_variant(step, "auto"));
        if (step.filter->id != "develop") continue;
        copy.values = Step(step.filter).values;
        copy.set("frame", step.value("frame"));
    }
    return completed(std::move(kept), capture);
}

Stack with_plain_rendering(const Stack& stack, const Capture& capture) {
    Stack plain{{}, stack.precision};
    if (capture.sensor)
        plain.steps = {parse_step("develop:denoise=0,sharpen=0,frame=sensor"), parse_step("lens:profile=off")};
    plain.steps.push_back(parse_step("look:curve=none"));
    return joined(std::move(plain), stack);
}

}  // namespace warpshop
