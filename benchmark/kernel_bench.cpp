#include "benchmark/kernel_bench.h"

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {

KernelBench::KernelBench(const Settings& settings) : backend_(cuda::open_backend(settings.gpu().index)) {}

Race KernelBench::race(const Step& step, const ImageInfo& info, Rivals rivals) {
    constexpr double seconds_a_variant = 0.1;
    if (noise_.info() != info) {
        track_.reset();
        noise_ = make_noise(info, 1);
        track_ = std::make_unique<Racetrack>(*backend_, noise_.view());
    }
    RaceOptions options{.variants = {"tuned"}, .skip_refusals = true, .seconds = seconds_a_variant};
    for (const Variant& variant : step.filter->variants) {
        const bool is_rival = rivals == Rivals::all ? variant.processor() == Processor::cuda && variant.id != "tuned"
                                                    : rivals == Rivals::npp && variant.id == "npp";
        if (is_rival && unavailable_reason(variant, backend_->processor()).empty())
            options.variants.push_back(variant.id);
    }
    return track_->race(step, options);
}

const Measurement* find_measurement(const Race& race, std::string_view variant) {
    const auto found = std::find_if(race.measurements.begin(), race.measurements.end(),
                                    [&](const Measurement& one) { return one.step.variant == variant; });
    return found == race.measurements.end() ? nullptr : &*found;
}

Row tuned_row(const QString& name, double target, const Race& race) {
    const Measurement* tuned = find_measurement(race, "tuned");
    if (tuned == nullptr) return {.name = name, .target = target, .fault = race.skipped.at(0).reason.c_str()};
    Row row{.name = name,
            .figure = tuned->times_copy().value_or(0),
            .target = target,
            .milliseconds = tuned->time.median,
            .copy_milliseconds = tuned->copy_milliseconds,
            .fault = QString::fromStdString(tuned->remark)};
    if (const Measurement* npp = find_measurement(race, "npp")) {
        row.peer = npp->times_copy();
        if (npp->status == CheckStatus::unchecked) row.note = "(npp: another formula)";
        if (npp->status == CheckStatus::wrong) row.note = "(npp is wrong: " + QString::fromStdString(npp->remark) + ')';
    }
    return row;
}

}  // namespace warpshop
