#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "gpu/core/compare.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/filters/cases.h"
#include "tests/gpu/filters/harness.h"
#include "tests/support/gpu.h"

namespace warpshop::test {
namespace {

constexpr int strip_height = 24;
constexpr size_t over_4_gib = size_t{4400} << 20U;

ImageView rows_of(const ImageView& image, int first, int count) {
    return part_of(image, 0, first, image.info.width, count);
}
ImageView last_row(const ImageView& image) { return rows_of(image, image.info.height - 1, 1); }

/// Steps whose last row depends only on the first and last rows of the picture.
std::vector<Step> steps_for_the_last_row() {
    std::vector<Step> steps;
    for (const Filter& filter : built_in_filters()) {
        // These look at the whole picture, or at a pixel's place in it.
        constexpr std::array global{"vignette", "denoise", "pixelate", "grain", "draw"};
        if (std::ranges::count(global, filter.id) == 0) steps.emplace_back(filter);
    }
    for (const char* text :
         {"box:radius=1", "box:radius=2,iterations=2", "sobel:color=channels,scale=0.2", "rotate:angle=180",
          "flip:axis=vertical", "crop:x=3,y=2", "resize:width=16384", "median:radius=2"}) {
        steps.push_back(parse_step(text));
    }
    return steps;
}

/// Only a strip at the top and the same strip at the bottom are uploaded, so the host needs little memory.
class GpuHugePicture : public testing::Test {
protected:
    static constexpr ImageInfo huge{32768, 32800, PixelFormat::rgba8};

    void SetUp() override {
        WARPSHOP_NEED_GPU();
        if (effort_or(Effort::full) == Effort::thin) GTEST_SKIP() << "WARPSHOP_TEST_EFFORT is thin";
        backend_ = cuda::open_backend(0);
        if (backend_->available_bytes() < 10 * huge.bytes()) GTEST_SKIP() << "it needs 43 GB of GPU memory";
        input_ = backend_->allocate(backend_->pitch(huge) * huge.height);
        output_ = backend_->allocate(2 * backend_->pitch(huge) * huge.height);
    }

    void check_last_row(const Step& plain_step, const Image& strip, Faults& faults) {
        const ImageView input{input_.get(), backend_->pitch(huge), huge};
        backend_->upload(strip.view(), rows_of(input, 0, strip_height));
        backend_->upload(strip.view(), rows_of(input, huge.height - strip_height, strip_height));
        const Image expected = expected_of(plain_step, strip.view());
        const ImageInfo info = output_info(plain_step, huge);
        const ImageView output{output_.get(), backend_->pitch(info), info};
        for (const Step& step : with_each_variant(*backend_, plain_step, huge)) {
            // NPP's own offsets are not ours to answer for.
            if (step.variant == "npp") continue;
            const Image row(last_row(output).info);
            std::memset(row.view().data, 0x4d, row.info().bytes());
            backend_->upload(row.view(), last_row(output));
            backend_->run(step, choose_variant(step, huge, backend_->processor()), input, output, {});
            backend_->finish();
            backend_->download(last_row(output), row.view());
            backend_->release_scratch();
            const Tolerance tolerance{.levels = tolerance_of(step, huge).levels};
            faults.check(step, huge, check_tolerance(row.view(), last_row(expected.view()), tolerance).problem);
        }
    }

private:
    std::unique_ptr<Backend> backend_;
    Buffer input_;
    Buffer output_;
};

TEST_F(GpuHugePicture, LastRowIsRight) {
    Faults faults;
    const Image strip = make_noise({huge.width, strip_height, huge.format}, 1);
    for (const Step& step : steps_for_the_last_row()) check_last_row(step, strip, faults);

    // A slight turn shifts the last row sideways by the picture's height, which level stripes do not show.
    for (int y = 0; y < strip_height; ++y) {
        std::fill_n(strip.view().row<uint32_t>(y), huge.width, 0xff000000U + 0x030a07U * y);
    }
    check_last_row(parse_step("rotate:angle=0.01,border=clamp"), strip, faults);
    check_last_row(parse_step("rotate:angle=0.01,border=clamp,interpolation=bicubic"), strip, faults);
}

/// Address space that takes memory only where it is touched.
Buffer reserve(size_t bytes) {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<std::byte*>(memory), [bytes](std::byte* start) { munmap(start, bytes); }};
}

TEST(HugePicture, RowsMayLieOver4GibApart) {
    constexpr size_t pitch = over_4_gib / (strip_height - 1) / 64 * 64;
    const Buffer from = reserve(pitch * strip_height);
    const Buffer to = reserve(pitch * strip_height);
    std::vector<Step> steps = steps_for_the_last_row();
    for (const char* text : {"rotate:angle=3", "rotate:angle=3,interpolation=bicubic", "resize:width=150"})
        steps.push_back(parse_step(text));

    Faults faults;
    for (const ImageInfo& info : every_kind(200, strip_height)) {
        const Image strip = make_noise(info, 1);
        const ImageView input{from.get(), pitch, info};
        copy_pixels(strip.view(), input);
        for (const Step& plain_step : steps) {
            const Step step = with_variant(plain_step, "cpu");
            const ImageView output{to.get(), pitch, output_info(step, info)};
            if (output.info.height > strip_height) continue;
            const size_t end = output.info.row_bytes();
            std::memset(output.row(0) + end, 0x4d, 64);
            find_variant(*step.filter, "cpu").run({input, output, step});
            faults.check(
                step, info,
                check_tolerance(output, expected_of(step, strip.view()).view(), tolerance_of(step, info)).problem);
            const bool gap_kept = std::count(output.row(0) + end, output.row(0) + end + 64, std::byte{0x4d}) == 64;
            faults.check(step, info, gap_kept ? "" : "it wrote past the end of a row");
        }
    }
}

}  // namespace
}  // namespace warpshop::test
