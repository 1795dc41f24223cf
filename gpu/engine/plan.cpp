#include "gpu/engine/plan.h"

#include <algorithm>
#include <utility>

#include "gpu/core/group.h"
#include "gpu/engine/point_passes.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/filters/registry.h"
#include "gpu/masks/extent.h"

namespace warpshop {
namespace {

namespace fusion = filters::fusion;

/// Undoing a stroke repaints no more than this many.
constexpr size_t strokes_between_checkpoints = 32;

/// A crop or a flip gives the same values at any depth.
bool computes(const Step& step) { return step.enabled && (step.filter->warp == nullptr || step.filter->resamples); }

/// What is put on a picture blends only where it lies, which its own pass knows.
BlendMode mode_of_blend(const Step& step) {
    return step.filter->group == Group::marks ? BlendMode::normal : step.blend;
}

/// A filter that fills its mask has applied that itself.
bool needs_blend(const Step& step) {
    return step.opacity != 1 || mode_of_blend(step) != BlendMode::normal ||
           (!step.mask.empty() && !step.filter->fills_mask);
}

/// Of a blend that lacks its last input, the filter's result.
Pass weights_of(Pass blend) {
    auto& blending = std::get<masks::Blending>(blend.work);
    blending = {
        .mask = std::move(blending.mask), .space = blending.space, .colors = blending.colors, .weights_only = true};
    blend.output = {blend.input.width, blend.input.height, PixelFormat::gray8};
    return blend;
}

/// One such step alone gains nothing from floats: it rounds once as it is.
bool is_plain(const Step& step) {
    return !computes(step) || (!needs_blend(step) && !step.is_group() && step.light == Light::stored);
}

ptrdiff_t steps_in_floats(const Stack& stack) {
    const ptrdiff_t count = stack.precision == Precision::full ? std::ranges::count_if(stack.steps, computes) : 0;
    return count == 1 && std::ranges::all_of(stack.steps, is_plain) ? 0 : count;
}

/// An object that is hidden or removed must leave no fringe behind.
bool is_covered_in_full(const Shape& shape, const Step& step) {
    return !shape.invert && shape.combine != Combine::subtract &&
           std::ranges::any_of(working_steps({&step, 1}), [](const Step& own) {
               return own.filter->fills_mask || (own.filter->hiding == Hiding::covers && own.text("brush") == "solid");
           });
}

class Planner {
public:
    Planner(const ImageInfo& source, Processor processor) : source_(source), processor_(processor), info_(source) {}

    void add_step(const Step& step, size_t index) {
        if (step.mask.empty() && !needs_blend(step)) return add_filter(step, index);
        flush();
        const size_t input = picture_;
        const ImageInfo input_info = info_;
        if (step.filter->fills_mask && !step.mask.empty())
            weights_ = add_pass(weights_of(begin_blend(step, index, input, input_info)));
        add_filter(step, index);
        if (!needs_blend(step)) return;
        flush();
        Pass blend = begin_blend(step, index, input, input_info);
        blend.inputs.push_back(picture_);
        info_ = blend.output;
        picture_ = add_pass(std::move(blend));
    }

    void convert_depth(Depth depth, size_t index) {
        if (depth != info_.depth()) add_stage({std::nullopt, info_, with_depth(info_, depth)}, index);
    }

    void end_in_srgb(size_t index) {
        convert_colors({}, index);
        convert_depth(Depth::u8, index);
    }

    Plan finish() {
        flush();
        if (!plan_.empty()) plan_.back().output.colors = info_.colors;
        return std::move(plan_);
    }

private:
    void add_filter(const Step& step, size_t index) {
        Step alone = bare(step);
        if (step.filter->group == Group::marks) alone.blend = step.blend;
        if (step.filter->place != nullptr && (to_source_ != Warp() || info_.pixels() != source_.pixels()))
            step.filter->place(alone, info_, MaskSpace::of(to_source_, source_));
        if (!step.mask.empty()) fit_to(step.mask, alone);
        const Colors own = info_.colors;
        const bool is_managed =
            step.color_space == ColorSpace::managed && own != Colors() && step.filter->wants != nullptr;
        const Wants wants = is_managed ? step.filter->wants(step, info_) : Wants::own_colors;
        if (wants == Wants::luma) add_filter(parse_step("grayscale"), index);
        const bool linearises = step.light == Light::linear && own.working_gamma() != linear_gamma;
        if (wants != Wants::srgb && !linearises) return add_bare_filter(alone, index);

        const Depth input_depth = info_.depth();
        const Depth depth = output_info(alone, info_).depth();
        const Colors seen = wants == Wants::srgb ? own : Colors{own.working_gamma(), own.primaries};
        convert_depth(Depth::f32, index);
        info_.colors = seen;
        convert_colors(
            {step.light == Light::linear ? linear_gamma : 0, wants == Wants::srgb ? Primaries() : own.primaries},
            index);
        // A named variant may take no floats.
        if (step.light == Light::stored && step.variant != "auto") convert_depth(input_depth, index);
        add_bare_filter(alone, index);
        convert_depth(Depth::f32, index);
        convert_colors(seen, index);
        info_.colors = own;
        convert_depth(depth, index);
    }

    void fit_to(const Mask& mask, Step& step) const {
        if (step.filter->fit_to_mask != nullptr)
            step.filter->fit_to_mask(step, masks::largest_shape_pixels(mask, MaskSpace::of(to_source_, source_)));
        for (Step& member : step.members) {
            if (!member.mask.empty()) continue;
            fit_to(mask, member);
            if (member.filter->fills_mask) member.mask = mask;
        }
    }

    void add_bare_filter(const Step& step, size_t index) {
        for (const Step& member : step.members) {
            if (member.enabled) add_step(member, index);
        }
        if (step.is_group()) return;
        if (step.filter->parts == nullptr) return add_part(step, index);
        const std::vector<Step> parts = step.filter->parts(step, info_);
        if (parts.empty() && step.variant != "auto") add_part(step, index);
        for (const Step& part : parts) add_part(part, index);
    }

    void add_part(const Step& step, size_t index) {
        const ImageInfo output = output_info(step, info_);
        const Step resolved = resolve(step, info_);
        // Whoever names a variant wants that very code to run.
        if (step.filter->formula != nullptr && step.variant == "auto") return add_stage({step, info_, output}, index);
        flush();
        if (step.filter->warp != nullptr) to_source_ = to_source_ * step.filter->warp(step, info_);
        std::vector<size_t> inputs{picture_};
        if (weights_ != 0) inputs.push_back(std::exchange(weights_, 0));
        picture_ = add_pass({resolved, std::move(inputs), info_, output, {index}});
        info_ = output;
    }

    Step resolve(const Step& step, const ImageInfo& input) const {
        return with_variant(step, choose_variant(step, input, processor_).id);
    }

    void convert_colors(const Colors& wanted, size_t index) {
        const auto convert = [&](const Colors& colors) {
            ImageInfo output = info_;
            output.colors = colors;
            if (output != info_) add_stage({std::nullopt, info_, output}, index);
        };
        if (info_.is_gray()) info_.colors.primaries = wanted.primaries;
        if (info_.colors.primaries != wanted.primaries) {
            convert({linear_gamma, info_.colors.primaries});
            convert({linear_gamma, wanted.primaries});
        }
        convert(wanted);
    }

    void add_stage(fusion::Stage stage, size_t index) {
        if (stages_.size() == fusion::most_stages) flush();
        info_ = stage.output;
        stages_.push_back(std::move(stage));
        if (staged_steps_.empty() || staged_steps_.back() != index) staged_steps_.push_back(index);
    }

    void flush() {
        if (stages_.empty()) return;
        const fusion::Stages stages = std::exchange(stages_, {});
        const fusion::Stage& first = stages.front();
        const Work work = stages.size() == 1 && first.step ? Work(resolve(*first.step, first.input)) : Work(stages);
        picture_ = add_pass({work, {picture_}, first.input, info_, std::exchange(staged_steps_, {})});
    }

    /// Adds the passes that make its shapes' planes. The filter's result is not yet among its inputs.
    Pass begin_blend(const Step& step, size_t index, size_t input, const ImageInfo& input_info) {
        masks::Blending blending{step.mask, MaskSpace::of(to_source_, source_), step.opacity, mode_of_blend(step),
                                 step.color_space == ColorSpace::managed ? input_info.colors : Colors()};
        std::vector<size_t> inputs{input};
        const bool solid = std::ranges::any_of(working_steps({&step, 1}), [](const Step& own) {
            return own.filter->hiding == Hiding::covers && own.text("brush") == "solid";
        });
        for (Shape& shape : blending.mask) {
            const Strokes strokes = std::exchange(shape.strokes, {});
            if (shape.form == Form::brush) inputs.push_back(add_painting(strokes, blending.space, solid, index));
            if (!shape.has_plane() || shape.form == Form::brush) continue;
            const ImageInfo plane{input_info.width, input_info.height, PixelFormat::gray32f};
            Work work = masks::Matting{shape, blending.colors};
            if (shape.form == Form::object)
                work = masks::Fitting{shape.selection, blending.space, is_covered_in_full(shape, step)};
            inputs.push_back(add_pass({std::move(work), {input}, input_info, plane, {index}}));
            // To the blend, one plane is like another.
            shape = {.form = Form::brush, .combine = shape.combine, .invert = shape.invert};
        }
        return {std::move(blending), std::move(inputs), input_info, output_info(step, input_info), {index}};
    }

    /// The last stroke has a pass of its own, since it grows with each move of the brush.
    size_t add_painting(const Strokes& strokes, const MaskSpace& space, bool solid, size_t index) {
        const ImageInfo plane{info_.width, info_.height, PixelFormat::gray32f};
        const size_t settled = std::max<size_t>(strokes.size(), 1) - 1;
        std::vector<size_t> earlier;
        size_t painted = 0;
        const auto paint_up_to = [&](size_t count) {
            earlier = {add_pass(
                {masks::Painting{strokes.first(count), painted, space, solid}, earlier, plane, plane, {index}})};
            painted = count;
        };
        for (const size_t count : {settled - settled % strokes_between_checkpoints, settled}) {
            if (count > painted) paint_up_to(count);
        }
        paint_up_to(strokes.size());
        return earlier.front();
    }

    /// Point steps come after the picking, and so need not make their whole picture.
    size_t add_samples(size_t picture, const ImageInfo& info, const filters::Picking& survey) {
        const auto as_samples = [&survey](const ImageInfo& whole) {
            return with_size(whole, static_cast<int>(survey.columns.size()), static_cast<int>(survey.rows.size()));
        };
        if (picture == 0 || !maps_pixels_alike(plan_[picture - 1]))
            return add_pass({survey, {picture}, info, as_samples(info), {}});
        const Pass maker = plan_[picture - 1];
        const size_t samples = add_samples(maker.inputs[0], maker.input, survey);
        return add_pass({maker.work, {samples}, as_samples(maker.input), as_samples(info), {}});
    }

    size_t add_pass(Pass pass) {
        if (const auto* step = std::get_if<Step>(&pass.work)) {
            // Whoever names another variant wants to see it at work on the whole picture.
            pass.is_divisible = step->variant == fastest_variant(*step->filter, processor_).id &&
                                part_of(*step, pass.input, Rect::of(pass.output));
            if (pass.is_divisible && step->filter->survey != nullptr) {
                FilterSurvey survey = step->filter->survey(pass.input);
                survey.step.color_space = step->color_space;
                const size_t samples = add_samples(pass.inputs[0], pass.input, {survey.columns, survey.rows});
                const ImageInfo lattice = plan_.back().output;
                pass.survey = add_pass(
                    {resolve(survey.step, lattice), {samples}, lattice, output_info(survey.step, lattice), {}});
            }
        }
        if (const auto* fitting = std::get_if<masks::Fitting>(&pass.work); fitting != nullptr && !fitting->solid) {
            const size_t samples = add_samples(pass.inputs[0], pass.input, fitting->samples(pass.input));
            pass.survey = add_pass({masks::ColorSurvey{*fitting, pass.input},
                                    {samples},
                                    plan_.back().output,
                                    fitting->table(pass.input),
                                    {},
                                    false});
        }
        plan_.push_back(std::move(pass));
        return plan_.size();
    }

    ImageInfo source_;
    Processor processor_;
    Plan plan_;
    Warp to_source_;
    /// The picture that the stages in hand start from, and what they make of it.
    size_t picture_ = 0;
    ImageInfo info_;
    /// The picture of weights that the next filter fills, or 0.
    size_t weights_ = 0;
    fusion::Stages stages_;
    std::vector<size_t> staged_steps_;
};

}  // namespace

Plan make_plan(const Stack& stack, const ImageInfo& source, Processor processor, uint64_t max_pixels) {
    const Depth saved_depth = output_info(stack.steps, source, max_pixels).depth();
    const ptrdiff_t in_floats = steps_in_floats(stack);
    Planner planner(source, processor);
    ptrdiff_t computed = 0;
    for (size_t index = 0; index < stack.steps.size(); ++index) {
        const Step& step = stack.steps[index];
        const bool is_in_floats = in_floats > 0 && computes(step);
        if (is_in_floats && ++computed == 1) planner.convert_depth(Depth::f32, index);
        if (step.enabled) planner.add_step(step, index);
        if (is_in_floats && computed == in_floats) planner.convert_depth(saved_depth, index);
    }
    if (stack.ends_in_srgb) planner.end_in_srgb(stack.steps.size() - 1);
    // The CPU's regions stay in the cache, and leave out what a mask does not reach.
    return processor == Processor::cuda ? with_fewer_passes(planner.finish(), stack) : planner.finish();
}

ImageInfo result_info(const Stack& stack, const ImageInfo& source, uint64_t max_pixels) {
    const ImageInfo info = output_info(stack.steps, source, max_pixels);
    return stack.ends_in_srgb ? ImageInfo{info.width, info.height, PixelFormat::rgba8, info.has_alpha} : info;
}

Depth working_depth(const Stack& stack, const ImageInfo& source) {
    return steps_in_floats(stack) > 0 ? Depth::f32 : source.depth();
}

Plan plan_mask(Plan plan, size_t step) {
    // A group's own blend comes after those of its members.
    const auto found = std::find_if(plan.rbegin(), plan.rend(), [step](const Pass& pass) {
        const auto* blending = std::get_if<masks::Blending>(&pass.work);
        return blending != nullptr && !blending->mask.empty() && pass.steps.front() == step;
    });
    if (found == plan.rend()) return {};
    plan.erase(found.base(), plan.end());
    Pass& pass = plan.back();
    if (!std::get<masks::Blending>(pass.work).weights_only) pass.inputs.pop_back();
    pass = weights_of(pass);
    return plan;
}

}  // namespace warpshop
