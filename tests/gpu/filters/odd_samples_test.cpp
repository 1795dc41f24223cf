// One NaN, infinity or huge value may spoil the pixels that it reaches, and no others.

#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <random>
#include <span>

#include "gpu/core/compare.h"
#include "gpu/cpu/backend.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/filters/cases.h"
#include "tests/gpu/filters/harness.h"
#include "tests/support/gpu.h"

namespace warpshop::test {
namespace {

constexpr std::array odd_values{NAN, INFINITY, -FLT_MAX, -INFINITY, 1e20F, -NAN, FLT_MAX, -3e9F};

std::byte* pixel_at(const Image& image, int x, int y) {
    return image.view().row(y) + static_cast<size_t>(x) * image.info().pixel_bytes();
}

bool same_pixel(const Image& first, const Image& second, int x, int y) {
    return std::memcmp(pixel_at(first, x, y), pixel_at(second, x, y), first.info().pixel_bytes()) == 0;
}

/// A turned pixel that falls on a pixel's centre line may take its neighbour on either side, with next to no weight.
bool is_on_a_centre_line(const Step& step, const ImageInfo& input, int x, int y) {
    if (step.filter->warp == nullptr) return false;
    const Warp back = step.filter->warp(step, input);
    const Point place = back({x + 0.5, y + 0.5});
    const auto is_centre = [](double at) { return std::abs(std::remainder(at - 0.5, 1)) < 1e-5; };
    return (!back.is_affine() || back.inner.top.xx * back.inner.top.xy != 0) &&
           (is_centre(place.x) || is_centre(place.y));
}

/// The reach is where the reference changes, with the odd value or with a NaN in its place.
void check_case(Backend& backend, const Step& step, const ImageInfo& info, uint32_t turn, Faults& faults) {
    const Image input = make_patchwork(info, turn);
    const Image clean = expected_of(step, input.view());
    std::mt19937 random(turn);
    const size_t planes = info.is_gray() ? 1 : info.has_alpha ? 4 : 3;
    const size_t pixel = random() % info.pixels();
    float& sample = input.view().row<float>(0)[pixel * info.channels() + random() % planes];
    sample = NAN;
    const Image with_nan = expected_of(step, input.view());
    sample = odd_values[turn % odd_values.size()];
    const Image with_odd = expected_of(step, input.view());

    for (const Step& variant : with_each_variant(backend, step, info)) {
        Tolerance tolerance = tolerance_of(variant, info);
        tolerance.exempt = [&, near_a_tie = tolerance.exempt](int x, int y) {
            return !same_pixel(clean, with_nan, x, y) || !same_pixel(clean, with_odd, x, y) ||
                   (near_a_tie && near_a_tie(x, y)) || is_on_a_centre_line(step, info, x, y);
        };
        const Image result = run_on(backend, variant, input.view());
        faults.check(variant, info, check_tolerance(result.view(), clean.view(), tolerance).problem,
                     std::to_string(sample) + " in pixel " + std::to_string(pixel));
    }
}

void check_filter(Backend& backend, const std::string& id, Effort effort) {
    Faults faults;
    uint32_t turn = 0;
    for (Case one : cases_of(*find_filter(id), effort)) {
        // The thinnest effort has too few cases in floats, so there all become that.
        if (effort != Effort::thin && one.input.depth() != Depth::f32) continue;
        one.input.format = one.input.is_gray() ? PixelFormat::gray32f : PixelFormat::rgba32f;
        check_case(backend, one.step, one.input, ++turn, faults);
    }
}

void expect_box_spoils_its_square(Backend& backend) {
    const Image input({200, 200, PixelFormat::gray32f});
    std::fill_n(input.view().row<float>(0), input.info().pixels(), 0.5F);
    for (const float odd : odd_values) {
        input.view().row<float>(100)[90] = odd;
        for (const int radius : {2, 30}) {
            const Step box = parse_step("box:radius=" + std::to_string(radius));
            for (const Step& step : with_each_variant(backend, box, input.info())) {
                const Image result = run_on(backend, step, input.view());
                const std::span samples(result.view().row<float>(0), result.info().pixels());
                const auto spoilt =
                    std::ranges::count_if(samples, [](float mean) { return !(std::abs(mean - 0.5F) < 1e-6F); });
                EXPECT_EQ(spoilt, (2 * radius + 1) * (2 * radius + 1)) << format_step(step) << " with " << odd;
                EXPECT_EQ(std::isfinite(result.view().row<float>(100)[90]), std::isfinite(odd)) << format_step(step);
            }
        }
    }
}

using OddSamples = testing::TestWithParam<std::string>;
using GpuOddSamples = OddSamples;

TEST_P(OddSamples, StayLocal) { check_filter(*cpu::open_backend(), GetParam(), effort_or(Effort::usual)); }

TEST_P(GpuOddSamples, StayLocal) {
    WARPSHOP_NEED_GPU();
    check_filter(*cuda::open_backend(0), GetParam(), effort_or(Effort::full));
}

INSTANTIATE_TEST_SUITE_P(, OddSamples, testing::ValuesIn(filter_ids()), name_of);
INSTANTIATE_TEST_SUITE_P(, GpuOddSamples, testing::ValuesIn(filter_ids()), name_of);

TEST(OddSample, SpoilsOnlyTheBoxAroundIt) { expect_box_spoils_its_square(*cpu::open_backend()); }

TEST(GpuOddSample, SpoilsOnlyTheBoxAroundIt) {
    WARPSHOP_NEED_GPU();
    expect_box_spoils_its_square(*cuda::open_backend(0));
}

}  // namespace
}  // namespace warpshop::test
