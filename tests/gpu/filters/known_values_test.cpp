#include <gtest/gtest.h>

#include "gpu/core/compare.h"
#include "gpu/core/pixel.h"
#include "gpu/cpu/backend.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/filters/cases.h"
#include "tests/gpu/filters/harness.h"
#include "tests/support/gpu.h"

namespace warpshop::test {
namespace {

/// An 8-bit picture; the samples repeat until it is full.
struct Picture {
    ImageInfo info;
    std::vector<int> samples;
};

Picture gray(int width, int height, std::vector<int> samples) {
    return {{width, height, PixelFormat::gray8}, std::move(samples)};
}
Picture opaque(int width, std::vector<int> samples) { return {{width, 1, PixelFormat::rgba8}, std::move(samples)}; }
Picture with_alpha(int width, std::vector<int> samples) {
    return {{width, 1, PixelFormat::rgba8, true}, std::move(samples)};
}

Image image_of(const Picture& picture) {
    Image image(picture.info);
    for (size_t index = 0; index < picture.info.bytes(); ++index) {
        image.view().data[index] = static_cast<std::byte>(picture.samples[index % picture.samples.size()]);
    }
    return image;
}

struct Known {
    const char* fault;
    const char* step;
    Picture input;
    Picture right;
};

const Picture white_dot = with_alpha(3, {0, 0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0});
const Picture hidden_color = with_alpha(2, {9, 8, 7, 0, 1, 2, 3, 200});
const Picture counted = gray(3, 2, {1, 2, 3, 4, 5, 6});
const Picture counted_turned = gray(2, 3, {4, 1, 5, 2, 6, 3});

/// Faults that other programs shipped, then values worked out from the definitions, which hold `reference` too.
const std::vector<Known> known_values = {
    {"squares cut short", "pixelate:size=2", counted, gray(3, 2, {3, 3, 5})},
    {"alpha gives it away", "fill:color=#102030", white_dot, with_alpha(3, {16, 32, 48, 255})},
    {"the centre darkens", "vignette:amount=-1", gray(3, 1, {200}), gray(3, 1, {162, 200, 162})},
    {"dark fringe", "box:radius=1", white_dot, with_alpha(3, {255, 255, 255, 85})},
    {"radius beyond the picture", "box:radius=5", gray(3, 1, {0, 90, 255}), gray(3, 1, {101, 124, 147})},
    {"radius beyond the picture", "box:radius=5", gray(1, 3, {0, 90, 255}), gray(1, 3, {101, 124, 147})},
    {"radius beyond the picture", "box:radius=5", gray(1, 1, {77}), gray(1, 1, {77})},
    {"blur darkens", "box:radius=3,iterations=10", gray(9, 9, {128}), gray(9, 9, {128})},
    {"blur darkens", "box:radius=1", gray(3, 1, {255, 254, 255}), gray(3, 1, {255})},
    {"quarter turn shifts", "rotate:angle=-90,size=expand", counted, counted_turned},
    {"quarter turn shifts", "rotate:angle=-90,size=expand,interpolation=nearest", counted, counted_turned},
    {"quarter turn shifts", "rotate:angle=-90,size=expand,interpolation=bicubic", counted, counted_turned},
    {"angle 0 changes the picture", "rotate", counted, counted},
    {"angle 0 changes the picture", "rotate:interpolation=bicubic", hidden_color, hidden_color},
    {"radius 0 changes the picture", "box:radius=0", hidden_color, hidden_color},
    {"Sobel wraps", "sobel", gray(6, 1, {0, 0, 64, 64, 0, 0}), gray(6, 1, {0, 255, 255, 255, 255, 0})},
    {"border", "box:radius=1", gray(3, 1, {30, 60, 90}), gray(3, 1, {40, 60, 80})},
    {"border", "box:radius=1,border=mirror", gray(3, 1, {30, 60, 90}), gray(3, 1, {50, 60, 70})},
    {"border", "box:radius=1,border=wrap", gray(3, 1, {30, 60, 90}), gray(3, 1, {60, 60, 60})},
    {"red and blue swapped", "channels:blue=off", with_alpha(1, {10, 20, 30, 40}), with_alpha(1, {10, 20, 0, 40})},

    {"Sobel rounds", "sobel:scale=0.3", gray(2, 1, {0, 3}), gray(2, 1, {3})},
    {"halves round down", "gain:scale=0.5", gray(3, 1, {1, 5, 255}), gray(3, 1, {1, 3, 128})},
    {"halves round down", "grayscale", opaque(2, {0, 0, 250, 255, 255, 0, 0, 255}), gray(2, 1, {29, 76})},
    {"other weights", "grayscale:weights=rec709", with_alpha(1, {0, 255, 0, 9}), with_alpha(1, {182, 182, 182, 9})},
    {"taps cut short", "gaussian:sigma=1", gray(7, 1, {0, 0, 0, 255, 0, 0, 0}),
     gray(7, 1, {1, 14, 62, 102, 62, 14, 1})},
    {"threshold is a gate", "unsharp:sigma=1,threshold=0.1", gray(2, 1, {50, 150}), gray(2, 1, {45, 155})},
    {"speck stays", "median", gray(5, 1, {10, 200, 20, 30, 0}), gray(5, 1, {10, 20, 30, 20, 0})},
    {"weights", "bilateral:radius=1,spatial=1,range=0.2", gray(2, 1, {0, 51}), gray(2, 1, {10, 41})},
    {"not in linear light", "exposure:stops=1", gray(2, 1, {5, 128}), gray(2, 1, {10, 176})},
    {"balance reversed", "exposure:temperature=1,tint=1", gray(1, 1, {128}), opaque(1, {150, 109, 109, 255})},
    {"gamma reversed", "levels:black=0.2,white=0.6,gamma=2", gray(3, 1, {51, 77, 200}), gray(3, 1, {0, 129, 255})},
    {"curve overshoots", "curves:points=0.2/0 0.6/1 1/1", gray(4, 1, {10, 102, 200, 255}),
     gray(4, 1, {0, 175, 255, 255})},
    {"hue reversed", "color:hue=90", opaque(1, {200, 0, 0, 255}), opaque(1, {0, 71, 0, 255})},
    {"alpha inverted", "invert", with_alpha(1, {0, 55, 255, 7}), with_alpha(1, {255, 200, 0, 7})},
    {"level excluded", "threshold:level=0.2", gray(3, 1, {50, 51, 52}), gray(3, 1, {0, 255, 255})},
    {"crop not clipped", "crop:x=1,y=1,width=9", counted, gray(2, 1, {5, 6})},
    {"axes swapped", "flip", counted, gray(3, 2, {3, 2, 1, 6, 5, 4})},
    {"shrinking skips pixels", "resize:width=2,filter=bilinear", gray(4, 1, {0, 70, 140, 210}), gray(2, 1, {50, 160})},
    {"half a pixel off", "resize:width=4,height=1,filter=bilinear", gray(2, 1, {0, 200}),
     gray(4, 1, {0, 50, 150, 200})},
};

std::vector<Step> variants_to_try(const Backend& backend, const char* text, const ImageInfo& input) {
    std::vector<Step> steps = with_each_variant(backend, parse_step(text), input);
    if (backend.processor() == Processor::cpu) steps.push_back(with_variant(parse_step(text), "reference"));
    return steps;
}

void check_known_values(Backend& backend) {
    Faults faults;
    for (const Known& known : known_values) {
        for (const Step& step : variants_to_try(backend, known.step, known.input.info)) {
            const Tolerance tolerance = step.variant == "npp" ? tolerance_of(step, known.input.info) : Tolerance{};
            if (tolerance.other_formula) continue;
            const Image result = run_on(backend, step, image_of(known.input).view());
            faults.check(step, known.input.info,
                         check_tolerance(result.view(), image_of(known.right).view(), tolerance).problem, known.fault);
        }
    }
}

void check_white_stays_white(Backend& backend) {
    Faults faults;
    for (const ImageInfo& info : every_kind(37, 21)) {
        const Image white(info);
        visit_depth(info.depth(), [&]<class T>(T) {
            std::fill_n(white.view().row<T>(0), info.pixels() * info.channels(), static_cast<T>(full_scale<T>));
        });
        for (const char* text : {"box:radius=1000", "box:radius=127", "box:radius=128", "box:radius=14"}) {
            for (const Step& step : variants_to_try(backend, text, info)) {
                faults.check(step, info,
                             check_tolerance(run_on(backend, step, white.view()).view(), white.view(), {}).problem);
            }
        }
    }
}

/// With `wrap`, each window of a picture of the window's size sums all of it. Radius 82 is the first at which a plain
/// float quotient rounds wrongly.
void check_means_beside_a_half(Backend& backend) {
    Faults faults;
    for (const int radius : {14, 63, 64, 82}) {
        const int side = 2 * radius + 1;
        const Image input({side, side, PixelFormat::gray8});
        const std::string text = "box:border=wrap,radius=" + std::to_string(radius);
        for (const Step& step : with_each_variant(backend, parse_step(text), input.info())) {
            if (step.variant == "npp") continue;
            for (int level = 128; level < 255; ++level) {
                for (const int past_half : {0, 1}) {
                    std::fill_n(input.view().row<uint8_t>(0), side * side, level);
                    std::fill_n(input.view().row<uint8_t>(0), side * side / 2 + past_half, level + 1);
                    const Image right = image_of(gray(side, side, {level + past_half}));
                    faults.check(step, input.info(),
                                 first_difference(run_on(backend, step, input.view()).view(), right.view()));
                }
            }
        }
    }
}

void check_no_dark_fringe(Backend& backend) {
    for (const char* text : {"rotate:angle=30,size=expand", "rotate:angle=30,size=expand,interpolation=bicubic",
                             "gaussian", "resize:width=8"}) {
        for (const Step& step : variants_to_try(backend, text, white_dot.info)) {
            const Image result = run_on(backend, step, image_of(white_dot).view());
            int visible = 0;
            for (size_t index = 0; index < result.info().pixels(); ++index) {
                const auto& samples = result.view().row<Pixel<uint8_t, 4>>(0)[index].c;
                if (samples[3] == 0) continue;
                ++visible;
                EXPECT_EQ(samples[0] + samples[1] + samples[2], 3 * 255) << format_step(step);
            }
            EXPECT_GT(visible, 1) << format_step(step);
        }
    }
}

TEST(KnownValues, Hold) { check_known_values(*cpu::open_backend()); }
TEST(KnownValues, SumsDoNotOverflow) { check_white_stays_white(*cpu::open_backend()); }
TEST(KnownValues, MeansBesideAHalfRoundExactly) { check_means_beside_a_half(*cpu::open_backend()); }
TEST(KnownValues, NoDarkFringe) { check_no_dark_fringe(*cpu::open_backend()); }

TEST(GpuKnownValues, Hold) {
    WARPSHOP_NEED_GPU();
    check_known_values(*cuda::open_backend(0));
}

TEST(GpuKnownValues, SumsDoNotOverflow) {
    WARPSHOP_NEED_GPU();
    check_white_stays_white(*cuda::open_backend(0));
}

TEST(GpuKnownValues, MeansBesideAHalfRoundExactly) {
    WARPSHOP_NEED_GPU();
    check_means_beside_a_half(*cuda::open_backend(0));
}

TEST(GpuKnownValues, NoDarkFringe) {
    WARPSHOP_NEED_GPU();
    check_no_dark_fringe(*cuda::open_backend(0));
}

}  // namespace
}  // namespace warpshop::test
