#include "app/files/result_checks.h"

#include <algorithm>
#include <cmath>

#include "app/files/measured.h"
#include "gpu/core/error.h"
#include "gpu/core/filter.h"
#include "gpu/core/group.h"
#include "gpu/masks/extent.h"

namespace warpshop {
namespace {

std::string brief_number(double number) { return QString::number(number, 'g', 4).toStdString(); }

/// `brightest` is the most that the step's input is likely to hold.
void check_levels(const Step& step, const ImageInfo& input, double brightest) {
    constexpr double highest_white = 8;
    double lowest = INFINITY;
    double highest = 0;
    std::string fractions;
    for (const Parameter& parameter : step.filter->parameters) {
        if (!parameter.is_level) continue;
        const double level = step.number(parameter.id);
        lowest = std::min(lowest, level);
        highest = std::max(highest, level);
        if (level > 1)
            fractions +=
                (fractions.empty() ? ":" : ",") + parameter.id + "=" + brief_number(level / input.full_scale());
    }
    if (fractions.empty() || (lowest <= brightest && highest <= highest_white)) return;
    throw UsageError(step.filter->id +
                     ": a level is a fraction from 0 to 1, and this picture's samples run from 0 to " +
                     brief_number(input.full_scale()) + "; use " + step.filter->id + fractions);
}

struct SampleSpread {
    float lowest = INFINITY;
    float highest = -INFINITY;
    size_t count = 0;
    size_t outside = 0;
};

/// Of the finite colours that show, in one pixel of `stride` each way.
SampleSpread spread_of(const ImageView& floats, int stride) {
    SampleSpread spread;
    const ImageInfo& info = floats.info;
    for (int y = 0; y < info.height; y += stride) {
        for (size_t x = 0; x < static_cast<size_t>(info.width); x += stride) {
            const float* pixel = floats.row<float>(y) + x * info.channels();
            if (info.has_alpha && pixel[3] < least_alpha) continue;
            for (const float sample : std::span(pixel, info.is_gray() ? 1 : 3)) {
                if (!std::isfinite(sample)) continue;
                spread = {std::min(spread.lowest, sample), std::max(spread.highest, sample), spread.count + 1,
                          spread.outside + (sample < -0.01F || sample > 1.01F ? 1 : 0)};
            }
        }
    }
    return spread;
}

bool is_lost_in_integers(const ImageView& floats, Depth saved, bool holds_light) {
    const SampleSpread spread = spread_of(floats, std::max(std::min(floats.info.width, floats.info.height) / 256, 1));
    // A bright scene is meant to pass white in places.
    const double most_outside = holds_light ? 0.98 : 0.5;
    const bool turns_black =
        !holds_light && spread.highest > 0 && spread.highest * with_depth(floats.info, saved).full_scale() < 1;
    return turns_black || static_cast<double>(spread.outside) > most_outside * static_cast<double>(spread.count);
}

bool sets_the_tones(const Step& step) {
    const Group group = step.filter->group;
    return step.enabled && (group == Group::light || group == Group::own ||
                            std::ranges::any_of(step.filter->parameters, &Parameter::is_level));
}

/// A fraction that was meant for integers, where the floats all lie far above it.
void check_levels_on_floats(const Step& step, const ImageView& floats) {
    const auto is_fraction = [&step](const Parameter& parameter) {
        return !parameter.is_level || (step.number(parameter.id) >= 0 && step.number(parameter.id) < 1);
    };
    if (std::ranges::none_of(step.filter->parameters, &Parameter::is_level) ||
        !std::ranges::all_of(step.filter->parameters, is_fraction) ||
        (step.filter->id == "threshold" && step.text("method") == "otsu"))
        return;
    const auto [low, high] = bulk_of(floats);
    if (low < 1) return;
    throw UsageError(step.filter->id + ": a float picture's levels are its own values, and these run from about " +
                     brief_number(low) + " to " + brief_number(high) + ", above the level that is given");
}

}  // namespace

void check_steps(const Stack& stack, const ImageInfo& source) {
    masks::check_hiding(stack.steps, source);
    ImageInfo info = source;
    double brightest = 1;
    for (const Step& step : working_steps(stack.steps)) {
        if (info.depth() != Depth::f32) check_levels(step, info, brightest);
        if (stack.precision == Precision::full && sets_the_tones(step)) brightest = 4;
        info = output_info(step, info);
    }
}

void check_range(const Picture& source, const Stack& stack, const ImageView& result, Depth saved) {
    const ImageView floats = source.image.view();
    const bool holds_light = source.metadata.origin.holds_light;
    const std::vector<Step> steps = working_steps(stack.steps);
    const auto first = std::ranges::find_if(steps, sets_the_tones);
    if (floats.info.depth() == Depth::f32 && first != steps.end()) check_levels_on_floats(*first, floats);
    saved = std::min(saved, result.info.depth());
    if (saved == Depth::f32 || floats.info.depth() != Depth::f32 || !is_lost_in_integers(floats, saved, holds_light))
        return;
    const bool is_mended = result.info.depth() == Depth::f32 ? !is_lost_in_integers(result, saved, holds_light)
                                                             : std::ranges::any_of(steps, sets_the_tones);
    if (is_mended) return;
    const SampleSpread spread = spread_of(floats, 1);
    const std::string black =
        brief_number(spread.lowest < spread.highest ? spread.lowest : std::min(spread.lowest, 0.F));
    const std::string white =
        brief_number(spread.lowest < spread.highest ? spread.highest : std::max(spread.highest, 0.F));
    throw UsageError("the picture's floats run from " + brief_number(spread.lowest) + " to " +
                     brief_number(spread.highest) +
                     ", and integers hold only 0 to 1; begin with the step levels:black=" + black + ",white=" + white +
                     ", or keep the floats in a TIFF or EXR file");
}

}  // namespace warpshop
