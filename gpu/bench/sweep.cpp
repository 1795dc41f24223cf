#include "gpu/bench/sweep.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/bench/entrants.h"
#include "gpu/bench/sampler.h"
#include "gpu/bench/trials.h"
#include "gpu/bench/verdict.h"
#include "gpu/core/error.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

bool is_launch_shape(const std::string& id) { return id == "threads" || id == "blocks"; }

bool takes_setup(const Variant& variant, const std::string& id) {
    return id == "threads"  ? variant.takes_threads
           : id == "blocks" ? variant.takes_blocks
                            : variant.find_constant(id) != nullptr;
}

void require_shaped_variant(const Backend& backend, const Step& step, const std::string& shape,
                            const RaceOptions& options) {
    for (const std::string& id : named_variants(backend, step, options)) {
        const Variant& variant = find_variant(*step.filter, id);
        if (takes_setup(variant, shape) && unavailable_reason(variant, backend.processor()).empty()) return;
    }
    throw UsageError(step.filter->id + ": none of the chosen variants that can run here takes " + shape);
}

std::vector<Value> listed_values(const Parameter& constant, double first, double last) {
    std::vector<Value> values;
    for (const std::string& text : constant.choices) {
        if (const double value = std::stod(text); value >= first && value <= last) values.emplace_back(value);
    }
    std::ranges::sort(values, {}, [](const Value& value) { return std::get<double>(value); });
    return values.empty() ? std::vector<Value>{first} : values;
}

}  // namespace

Sweep run_sweep(Backend& backend, const ImageView& picture, const Step& step, const std::string& parameter,
                const std::vector<Value>& values, const RaceOptions& options, const RaceControl& control) {
    if (is_launch_shape(swept_parameter(step, parameter).id) || step.filter->find_constant(parameter) != nullptr) {
        require_shaped_variant(backend, step, parameter, options);
    }
    std::vector<Step> steps(values.size(), step);
    for (size_t i = 0; i < values.size(); ++i) {
        steps[i].set(parameter, values[i]);
        output_info(steps[i], picture.info, options.max_pixels);
    }
    RaceOptions lenient = options;
    lenient.skip_refusals = true;
    const auto count = static_cast<double>(values.size());
    lenient.longest_reference_seconds /= count;

    Racetrack track(backend, picture);
    Sweep sweep{parameter, {}};
    for (size_t i = 0; i < values.size(); ++i) {
        const auto done = static_cast<double>(i);
        const RaceControl stage =
            stage_of(control, done / count, (done + 1) / count, parameter + '=' + format_value(values[i]));
        sweep.points.push_back({values[i], track.race(steps[i], lenient, stage)});
    }
    return sweep;
}

std::vector<const Race*> Sweep::races() const {
    std::vector<const Race*> all;
    all.reserve(points.size());
    for (const SweepPoint& point : points) all.push_back(&point.race);
    return all;
}

RaceOptions tuning_options(const Step& step, RaceOptions options) {
    constexpr size_t most_tunings = 256;
    const Variant* variant = step.variant == "auto" ? nullptr : &find_variant(*step.filter, step.variant);
    if (variant == nullptr || variant->constants.empty())
        throw UsageError(step.filter->id + R"(: tuning needs a variant of your own whose header has "tune")");
    options.tunings = all_tunings(*variant, most_tunings + 1);
    if (options.tunings.size() > most_tunings)
        throw UsageError(step.filter->id + ": tuning tries at most 256 combinations; list fewer values");
    options.variants = {variant->id};
    options.skip_refusals = true;
    return options;
}

std::string swept_variant(const Sweep& sweep, const Step& step, CacheState cache) {
    const Measurement* chosen = nullptr;
    for (const Variant& variant : step.filter->variants) {
        const Measurement* best = judge_setups(sweep.races(), cache, variant.id).fastest;
        if (best == nullptr || !takes_setup(variant, sweep.parameter)) continue;
        if (variant.id == step.variant) return variant.id;
        if (chosen == nullptr || best->time.median < chosen->time.median) chosen = best;
    }
    return chosen == nullptr ? std::string() : chosen->step.variant;
}

Parameter swept_parameter(const Step& step, const std::string& id) {
    if (id == "variant") throw UsageError("a sweep varies a parameter, threads or blocks, not the variant");
    if (const TuneConstant* constant = step.filter->find_constant(id)) {
        Parameter tuned{
            .id = id, .label = id, .help = {}, .type = ParameterType::integer, .max = std::numeric_limits<int>::max()};
        for (const int value : constant->values) tuned.choices.push_back(std::to_string(value));
        return tuned;
    }
    if (!is_launch_shape(id)) return step.filter->parameters.at(&step.value(id) - step.values.data());
    return {.id = id,
            .label = id == "threads" ? "Threads a block" : "Blocks",
            .help = {},
            .type = ParameterType::integer,
            .min = 1,
            .max = std::numeric_limits<int>::max()};
}

std::vector<Value> sweep_values(const Parameter& parameter, double first, double last) {
    if (first > last) std::swap(first, last);
    if (!parameter.choices.empty()) return listed_values(parameter, first, last);
    const bool whole = parameter.type == ParameterType::integer;
    const bool doubles = is_launch_shape(parameter.id);
    const int steps = doubles ? std::max(1, static_cast<int>(std::ceil(std::log2(last / first)))) : 12;
    std::vector<Value> values;
    for (int i = 0; i <= steps; ++i) {
        const double part = static_cast<double>(i) / steps;
        double exact = std::lerp(first, last, part);
        if (doubles) {
            exact = std::ldexp(first, i);
        } else if (whole && first >= 1 && last - first > steps) {
            exact = first * std::pow(last / first, part);
        }
        const Value value = std::clamp(whole ? std::round(exact) : std::round(exact * 1000) / 1000, first, last);
        if (values.empty() || values.back() != value) values.push_back(value);
    }
    return values;
}

}  // namespace warpshop
