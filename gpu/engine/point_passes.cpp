#include "gpu/engine/point_passes.h"

#include <algorithm>

#include "gpu/core/group.h"
#include "gpu/filters/fusion/formula.h"

namespace warpshop {
namespace {

/// None unless it is a pass of point steps.
filters::fusion::Stages stages_of(const Pass& pass) {
    if (const auto* stages = std::get_if<filters::fusion::Stages>(&pass.work)) return *stages;
    const auto* step = std::get_if<Step>(&pass.work);
    if (step == nullptr || step->filter->formula == nullptr || !pass.is_divisible) return {};
    return {{with_variant(*step, "auto"), pass.input, pass.output}};
}

bool depends_on_place(const filters::fusion::Stage& stage) {
    return stage.step && std::visit([]<class Formula>(const Formula&) { return filters::fusion::Shades<Formula>; },
                                    stage.step->filter->formula(*stage.step, stage.input).any);
}

/// Whoever names a variant wants that very code to run.
bool is_named(const Pass& pass, const Stack& stack) {
    return std::holds_alternative<Step>(pass.work) && !pass.steps.empty() &&
           std::ranges::any_of(working_steps({&stack.steps[pass.steps.front()], 1}),
                               [](const Step& step) { return step.variant != "auto"; });
}

filters::fusion::Stages movable_stages(const Pass& pass, const Stack& stack) {
    return is_named(pass, stack) ? filters::fusion::Stages() : stages_of(pass);
}

bool is_read_once(const Plan& plan, size_t picture) {
    ptrdiff_t readers = 0;
    for (const Pass& pass : plan) readers += std::ranges::count(pass.inputs, picture);
    return readers == 1;
}

bool is_float_color(const ImageInfo& info) { return info.format == PixelFormat::rgba32f; }

/// The readers of a pass's picture get `heir` instead.
void remove_pass(Plan& plan, size_t picture, size_t heir) {
    plan.erase(plan.begin() + static_cast<ptrdiff_t>(picture) - 1);
    const auto renumber = [&](size_t& number) {
        number = number == picture ? heir : number - (number > picture ? 1 : 0);
    };
    for (Pass& pass : plan) {
        std::ranges::for_each(pass.inputs, renumber);
        renumber(pass.survey);
    }
}

bool only_rounds(const filters::fusion::Stages& stages) {
    const auto& [step, input, output] = stages.front();
    return stages.size() == 1 && !step && input.colors == output.colors;
}

void take_following_steps(Plan& plan, size_t picture, const Stack& stack) {
    if (picture == plan.size() || !is_read_once(plan, picture) || plan[picture].inputs != std::vector{picture}) return;
    const Pass& next = plan[picture];
    Pass& pass = plan[picture - 1];
    filters::fusion::Stages stages = movable_stages(next, stack);
    if (stages.empty()) return;
    const auto* own = std::get_if<Step>(&pass.work);
    if (auto* blending = std::get_if<masks::Blending>(&pass.work)) {
        blending->after = std::move(stages);
    } else if (own == nullptr || !own->filter->can_round || pass.input.format != PixelFormat::rgba32f ||
               !only_rounds(stages) || is_named(pass, stack)) {
        return;
    }
    pass.output = next.output;
    for (const size_t step : next.steps) {
        if (step != pass.steps.back()) pass.steps.push_back(step);
    }
    remove_pass(plan, picture + 1, picture);
}

/// Whether it took them, which moves the blend one place up.
bool take_own_steps(Plan& plan, size_t blend, const Stack& stack) {
    Pass& pass = plan[blend - 1];
    const size_t filtered = pass.inputs.back();
    if (filtered == 0 || !is_read_once(plan, filtered)) return false;
    const Pass& maker = plan[filtered - 1];
    filters::fusion::Stages stages = movable_stages(maker, stack);
    if (stages.empty() || !is_float_color(maker.input) || !is_float_color(maker.output)) return false;
    std::get<masks::Blending>(pass.work).before = std::move(stages);
    remove_pass(plan, filtered, maker.inputs.front());
    return true;
}

}  // namespace

bool maps_pixels_alike(const Pass& pass) {
    const filters::fusion::Stages stages = stages_of(pass);
    return !stages.empty() && std::ranges::none_of(stages, depends_on_place);
}

Plan with_fewer_passes(Plan plan, const Stack& stack) {
    for (size_t picture = 1; picture <= plan.size(); ++picture) {
        if (!is_float_color(plan[picture - 1].output)) continue;
        take_following_steps(plan, picture, stack);
        if (std::holds_alternative<masks::Blending>(plan[picture - 1].work) && take_own_steps(plan, picture, stack))
            --picture;
    }
    return plan;
}

}  // namespace warpshop
