#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>

#include "gpu/core/compare.h"
#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/cpu/backend.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/filters/cases.h"
#include "tests/gpu/filters/harness.h"
#include "tests/support/gpu.h"

namespace warpshop::test {
namespace {

/// Makes the middle of the result from only what the filter declares that it needs.
std::string part_problem(Backend& backend, const Step& step, const ImageView& input, const ImageView& whole) {
    if (step.variant != fastest_variant(*step.filter, backend.processor()).id || step.filter->survey != nullptr)
        return {};
    const auto [width, height] = std::pair(whole.info.width, whole.info.height);
    const Rect middle{width / 3, height / 3, width / 3 + divide_up(width, 2), height / 3 + divide_up(height, 2)};
    const std::optional<Part> part = part_of(step, input.info, middle);
    if (!part) return {};
    return first_difference(part_of(run_on(backend, step, input, part).view(), part->output, middle),
                            part_of(whole, Rect::of(whole.info), middle));
}

/// Shapes that do not divide the picture, a warp or each other, in rotation.
Step with_launch_shape(Step step, const ImageInfo& input, size_t turn) {
    constexpr std::array threads{32, 100, 1024, 7, 96, 33, 512, 1, 1000, 64, 250};
    constexpr std::array blocks{3, 1000, 0, 1, 7, 64, 100000};
    step.threads = threads[turn % threads.size()];
    step.blocks = blocks[turn % blocks.size()];
    const bool would_crawl = input.pixels() > 3000 && step.blocks != 0 && step.threads * step.blocks < 500;
    if (would_crawl) step.blocks = 501 / step.threads + 1;
    return with_variant(step, step.variant);
}

void check_variants(Backend& backend, const Step& plain_step, const ImageView& input, const ImageView& expected,
                    size_t turn, Faults& faults, const std::string& context = {}) {
    for (const Step& step : with_each_variant(backend, plain_step, input.info)) {
        Image result;
        try {
            result = run_on(backend, step, input);
        } catch (const Error& error) {
            faults.check(step, input.info, error.what(), context);
            continue;
        }
        const Tolerance tolerance = tolerance_of(step, input.info);
        if (tolerance.other_formula) continue;
        const Agreement agreement = check_tolerance(result.view(), expected, tolerance);
        faults.check(step, input.info, agreement.problem, context);
        if (!agreement.ok()) continue;
        faults.check(step, input.info, part_problem(backend, step, input, result.view()), context + "as a part");
        if (const Step shaped = with_launch_shape(step, input.info, turn); shaped != step) {
            faults.check(shaped, input.info, first_difference(run_on(backend, shaped, input).view(), result.view()),
                         "against the default shape");
        }
    }
}

class Conformance : public testing::TestWithParam<std::string> {
protected:
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Conformance, MatchesReference) {
    const int64_t supported = hwy::SupportedTargets();
    const std::pair<int64_t, const char*> instruction_sets[] = {
        {supported, ""}, {supported & -HWY_AVX2, "at most AVX2 "}, {supported & -HWY_EMU128, "portable "}};
    const auto backend = cpu::open_backend();
    Faults faults;
    uint32_t turn = 0;
    for (const auto& [step, info] : cases_of(*find_filter(GetParam()), effort_or(Effort::usual))) {
        const Image input = make_patchwork(info, ++turn);
        const Image expected = expected_of(step, input.view());
        for (const auto& [targets, name] : instruction_sets) {
            hwy::SetSupportedTargetsForTest(targets);
            check_variants(*backend, step, input.view(), expected.view(), turn, faults, name);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(filter_ids()), name_of);

class GpuConformance : public testing::TestWithParam<std::string> {};

TEST_P(GpuConformance, MatchesReference) {
    WARPSHOP_NEED_GPU();
    const auto backend = cuda::open_backend(0);
    Faults faults;
    uint32_t turn = 0;
    for (const auto& [step, info] : cases_of(*find_filter(GetParam()), effort_or(Effort::full))) {
        const Image input = make_patchwork(info, ++turn);
        check_variants(*backend, step, input.view(), expected_of(step, input.view()).view(), turn, faults);
    }
}

INSTANTIATE_TEST_SUITE_P(, GpuConformance, testing::ValuesIn(filter_ids()), name_of);

TEST(GpuOtherFormulas, AgreeOnASmoothPicture) {
    WARPSHOP_NEED_GPU();
    if (!cuda::npp_problem().empty()) GTEST_SKIP() << cuda::npp_problem();
    const auto backend = cuda::open_backend(0);
    Faults faults;
    for (const PixelFormat format : {PixelFormat::gray8, PixelFormat::rgba8}) {
        const Image ramp({120, 100, format});
        for (int y = 0; y < ramp.info().height; ++y) {
            for (size_t index = 0; index < ramp.info().row_bytes(); ++index) {
                const size_t x = index / ramp.info().channels();
                const std::array<size_t, 4> color{x + y, 2 * x, 200U - y, 255};
                ramp.view().row<uint8_t>(y)[index] = static_cast<uint8_t>(color[index % ramp.info().channels()]);
            }
        }
        for (const char* text : {"bilateral", "resize:width=60", "resize:width=200,filter=bilinear",
                                 "rotate:angle=10,interpolation=bicubic"}) {
            const Step step = with_variant(parse_step(text), "npp");
            const Image expected = expected_of(step, ramp.view());
            const Image result = run_on(*backend, step, ramp.view());
            const auto middle = [](const Image& image) { return part_of(image.view(), 20, 20, 25, 20); };
            faults.check(step, ramp.info(), check_tolerance(middle(result), middle(expected), {.levels = 4}).problem);
        }
    }
}

}  // namespace
}  // namespace warpshop::test
