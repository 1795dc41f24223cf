#include "gpu/bench/baseline.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "gpu/bench/stopwatch.h"
#include "gpu/core/compare.h"
#include "gpu/core/error.h"
#include "gpu/engine/miniature.h"

namespace warpshop {
namespace {

/// The patch grows until `reference` takes this long on it, which for a wide blur is soon.
constexpr double patch_seconds = 0.01;
constexpr int smallest_patch = 4;
constexpr int largest_patch = 256;

Image middle_patch(const ImageView& picture, int side) {
    ImageInfo info = picture.info;
    info.width = std::min(info.width, side + side / 2 + 1);
    info.height = std::min(info.height, side);
    const size_t offset = static_cast<size_t>((picture.info.width - info.width) / 2) * info.pixel_bytes();
    Image patch(info);
    copy_pixels({picture.row((picture.info.height - info.height) / 2) + offset, picture.pitch, info}, patch.view());
    return patch;
}

void run_on_host(const char* variant, const Step& step, const ImageView& input, Image& output,
                 const std::stop_token& stop) {
    const ImageInfo info = output_info(step, input.info);
    if (output.info() != info) output = Image(info);
    find_variant(*step.filter, variant).run({input, output.view(), with_variant(step, variant), nullptr, stop});
}

/// Two results that are each within their tolerance of `reference` are within the sum of each other.
Tolerance combined(const Tolerance& first, const Tolerance& second) {
    Tolerance sum{.levels = first.levels + second.levels, .exempt = first.exempt ? first.exempt : second.exempt};
    if (first.exempt && second.exempt) {
        sum.exempt = [first, second](int x, int y) { return first.exempt(x, y) || second.exempt(x, y); };
    }
    return sum;
}

}  // namespace

void Baseline::compute(const ImageView& picture, const Step& step, const std::stop_token& stop) {
    input_ = picture.info;
    check_on_patches(picture, step, stop);
    run_on_host("cpu", step, picture, expected_, stop);
}

void Baseline::check_on_patches(const ImageView& picture, const Step& step, const std::stop_token& stop) {
    fault_.clear();
    double seconds = 0;
    bool is_whole = false;
    for (int side = smallest_patch; side <= largest_patch && seconds < patch_seconds && !is_whole; side *= 2) {
        const Image patch = middle_patch(picture, side);
        is_whole = patch.info() == picture.info;
        const double factor =
            std::min(1.0 * patch.info().width / picture.info.width, 1.0 * patch.info().height / picture.info.height);
        Step small = step_for_patch(step, picture.info, factor);
        try {
            output_info(small, patch.info());
        } catch (const UsageError&) {
            // Rounding has moved a crop off the patch.
            if (side < largest_patch) continue;
            small = Step(*step.filter);
        }
        Image plain;
        Image fast;
        seconds = milliseconds_of([&] { run_on_host("reference", small, patch.view(), plain, stop); }) / 1000;
        reference_seconds_ =
            seconds * static_cast<double>(picture.info.pixels()) / static_cast<double>(patch.info().pixels());
        run_on_host("cpu", small, patch.view(), fast, stop);
        const Tolerance tolerance = tolerance_of(small, find_variant(*step.filter, "cpu"), patch.info());
        const Agreement agreement = check_tolerance(fast.view(), plain.view(), tolerance);
        if (!agreement.ok()) fault_ = "cpu differs from reference on a patch: " + agreement.problem;
    }
}

ImageView Baseline::spoiled() {
    if (spoiled_.info() != expected_.info()) spoiled_ = Image(expected_.info());
    const ImageView from = expected_.view();
    const ImageView to = spoiled_.view();
    tbb::parallel_for(0, from.info.height, [&](int y) {
        std::transform(from.row(y), from.row(y) + from.info.row_bytes(), to.row(y),
                       [](std::byte value) { return value ^ std::byte{0xc0}; });
    });
    return to;
}

CheckResult Baseline::check(const Entrant& entrant, const ImageView& result) const {
    const bool is_cpu = entrant.variant->role == Role::cpu;
    if (!fault_.empty()) return {.status = is_cpu ? CheckStatus::wrong : CheckStatus::unchecked, .remark = fault_};
    const Tolerance own = tolerance_of(entrant.step, *entrant.variant, input_);
    if (own.other_formula) return {.remark = "it computes another formula"};

    const Tolerance of_cpu = tolerance_of(entrant.step, find_variant(*entrant.step.filter, "cpu"), input_);
    const Tolerance allowed = is_cpu                                     ? Tolerance{}
                              : entrant.variant->role == Role::reference ? of_cpu
                                                                         : combined(own, of_cpu);
    const Agreement agreement = check_tolerance(result, expected_.view(), allowed);
    return {agreement.ok() ? CheckStatus::ok : CheckStatus::wrong, agreement.max_difference, agreement.problem};
}

}  // namespace warpshop
