#include "gpu/bench/baseline.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "gpu/bench/stopwatch.h"
#include "gpu/core/compare.h"
#include "gpu/core/error.h"
#include "gpu/engine/level.h"

namespace warpshop {
namespace {

/// The patch grows until `reference` takes this long on it, which for a wide blur is soon.
constexpr double patch_seconds = 0.01;
constexpr int smallest_patch = 4;
constexpr int largest_patch = 256;

Image middle_patch(const ImageView& picture, int side) {
    const int width = std::min(picture.info.width, side + side / 2 + 1);
    const int height = std::min(picture.info.height, side);
    const ImageView middle =
        part_of(picture, (picture.info.width - width) / 2, (picture.info.height - height) / 2, width, height);
    Image patch(middle.info);
    copy_pixels(middle, patch.view());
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
    Tolerance sum{.levels = first.levels + second.levels,
                  .of_floats = first.of_floats + second.of_floats,
                  .exempt = first.exempt ? first.exempt : second.exempt};
    if (first.exempt && second.exempt) {
        sum.exempt = [first, second](int x, int y) { return first.exempt(x, y) || second.exempt(x, y); };
    }
    return sum;
}

}  // namespace

void Baseline::compute(const ImageView& picture, const Step& step, const std::stop_token& stop) {
    check_on_patches(picture, step, stop);
    compute_unchecked(picture, step, stop);
}

void Baseline::compute_unchecked(const ImageView& picture, const Step& step, const std::stop_token& stop) {
    input_ = picture.info;
    run_on_host("cpu", step, picture, expected_, stop);
}

void Baseline::check_on_patches(const ImageView& picture, const Step& step, const std::stop_token& stop) {
    fault_.clear();
    // A user's filter has no formula apart from its own.
    if (step.filter->is_users()) return;
    double seconds = 0;
    bool is_whole = false;
    for (int side = smallest_patch; side <= largest_patch && seconds < patch_seconds && !is_whole; side *= 2) {
        const Image patch = middle_patch(picture, side);
        is_whole = patch.info() == picture.info;
        const double factor =
            std::min(1.0 * patch.info().width / picture.info.width, 1.0 * patch.info().height / picture.info.height);
        Step small = step_for_patch(step, factor);
        try {
            output_info(small, patch.info());
        } catch (const UsageError&) {
            // Rounding has moved a crop off the patch.
            if (side < largest_patch) continue;
            small = Step(step.filter);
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
    // The two high bits make any sample far wrong; the low ones count the runs.
    poison_ = static_cast<std::byte>(std::to_integer<unsigned>(poison_) + 1) | std::byte{0xc0};
    const ImageView from = expected_.view();
    const ImageView to = spoiled_.view();
    tbb::parallel_for(0, from.info.height, [&](int y) {
        std::transform(from.row(y), from.row(y) + from.info.row_bytes(), to.row(y),
                       [poison = poison_](std::byte value) { return value ^ poison; });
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
    if (agreement.ok()) return {CheckStatus::ok, agreement.max_difference};
    return {CheckStatus::wrong, agreement.max_difference, describe_wrong(result, agreement)};
}

std::string Baseline::describe_wrong(const ImageView& result, const Agreement& agreement) const {
    const ImageView expected = expected_.view();
    const auto pixel_bytes = static_cast<size_t>(expected.info.pixel_bytes());
    const auto is_poison = [this](std::byte found, std::byte right) { return found == (right ^ poison_); };
    std::atomic<size_t> unwritten = 0;
    tbb::parallel_for(0, expected.info.height, [&](int y) {
        size_t in_row = 0;
        for (size_t at = 0; at < expected.info.row_bytes(); at += pixel_bytes) {
            in_row += std::equal(result.row(y) + at, result.row(y) + at + pixel_bytes, expected.row(y) + at, is_poison)
                          ? 1
                          : 0;
        }
        unwritten += in_row;
    });
    std::string text = std::to_string(agreement.wrong_pixels) + " of " + std::to_string(expected.info.pixels()) +
                       " pixels are wrong, first at (" + std::to_string(agreement.first_x) + ", " +
                       std::to_string(agreement.first_y) + "); ";
    if (unwritten == agreement.wrong_pixels) return text + "none of them was ever written";
    // One in 256 wrong bytes equals its poison by chance.
    const bool is_chance = pixel_bytes == 1 && 50 * unwritten < agreement.wrong_pixels;
    if (unwritten > 0 && !is_chance) text += std::to_string(unwritten) + " of them were never written; ";
    return text + "at worst, " + agreement.problem;
}

}  // namespace warpshop
