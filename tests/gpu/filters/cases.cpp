#include "tests/gpu/filters/cases.h"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "gpu/core/error.h"
#include "gpu/core/filter.h"
#include "gpu/core/pixel.h"
#include "gpu/filters/lut/cube.h"
#include "gpu/filters/overlay/stamp.h"
#include "gpu/filters/registry.h"
#include "tests/support/primaries.h"

namespace warpshop::test {
namespace {

struct Size {
    int width;
    int height;
};

constexpr Size small_sizes[] = {{33, 17}, {1, 1},  {31, 9}, {5, 5},   {64, 16}, {1, 7},  {257, 3},
                                {3, 2},   {2, 33}, {7, 1},  {45, 39}, {16, 16}, {65, 10}};
constexpr Size medium_sizes[] = {{129, 67}, {257, 41}, {70, 263}, {515, 35}, {256, 64}};
constexpr Size large_sizes[] = {{1100, 300}, {4111, 37}, {37, 2053}, {1027, 259}, {2048, 128}, {601, 555}, {2303, 70}};
constexpr Size line_sizes[] = {{1, 100000}, {100000, 1}};

/// The largest pictures that a step is tried on; each class includes the ones before it.
enum class Reach { small, medium, large, lines };

struct Row {
    Reach reach;
    std::vector<const char*> steps;
};

const std::vector<Row> table = {
    {Reach::lines,
     {"sobel:scale=0.25",
      "box:radius=3",
      "rotate:angle=0.01,border=clamp",
      "rotate:angle=90,size=expand",
      "grayscale",
      "channels:blue=off",
      "gain:scale=1.3",
      "gaussian",
      "gaussian:sigma=14",
      "unsharp",
      "median",
      "bilateral:radius=1",
      "exposure:stops=0.7,temperature=0.4,tint=-0.3",
      "levels:black=0.2,white=0.9,gamma=10",
      "curves:points=0/0 0.25/0.1 0.5/0.6 1/1",
      "color:hue=70,saturation=1.6,contrast=1.2",
      "invert",
      "threshold:level=0.4",
      "crop:width=70000,height=70000",
      "flip",
      "flip:axis=vertical",
      "resize:width=37,height=29",
      "tone:highlights=-0.7,shadows=0.8,clarity=0.5",
      "vignette",
      "pixelate",
      "fill:color=#20c0ff",
      "heal:spots=0.5/0.5/0.001 0/1/0.002",
      "depth:bits=8"}},
    {Reach::large,
     {"sobel",
      "sobel:scale=0.37,color=channels",
      "sobel:color=channels",
      "box:radius=1",
      "box:radius=14",
      "box:radius=64",
      "box:radius=4,border=mirror,iterations=2",
      "box:radius=33,border=wrap",
      "rotate:angle=30",
      "rotate:angle=-137.3,interpolation=bicubic",
      "rotate:angle=200,interpolation=nearest,border=wrap",
      "rotate:angle=87,border=transparent",
      "rotate:angle=-90",
      "rotate:angle=180",
      "gaussian:sigma=8",
      "gaussian:sigma=21",
      "gaussian:sigma=110",
      "unsharp:sigma=8.1,amount=4",
      "median:radius=2",
      "bilateral",
      "resize:width=300,height=150",
      "resize:width=3,height=2",
      "resize:width=777,height=401,filter=bilinear",
      "resize:width=550",
      "denoise",
      "pixelate:size=256",
      "mixer:red_hue=0.7,orange_saturation=-0.6,green_luminance=0.8,blue_hue=-1,blue_saturation=1,magenta_luminance=-1",
      "grade:shadows_hue=220,shadows_saturation=0.6,highlights_saturation=0.4,midtones_luminance=0.5,balance=0.3",
      "grain:amount=1,size=2.7",
      "perspective:vertical=-0.6,horizontal=0.3,shear=0.1",
      "tone:highlights=-1,shadows=1,whites=0.4,blacks=-0.5,dehaze=0.6",
      "color:vibrance=0.7,hue=20",
      "heal:spots=0.3/0.4/0.05 0.34/0.45/0.03 0.7/0.6/0.02/0.2/0.9 3/3/0.1",
      "crop:x=13,y=5",
      "depth",
      "depth:bits=32"}},
    {Reach::medium,
     {"sobel:scale=2.5",
      "sobel:scale=0.1",
      "box:radius=2,iterations=3",
      "box:radius=7,border=wrap",
      "box:radius=8",
      "box:radius=16,border=mirror",
      "box:radius=17",
      "box:radius=32",
      "box:radius=127,border=mirror",
      "box:radius=128",
      "box:radius=300,border=wrap",
      "box:radius=1000",
      "rotate:angle=45,size=expand",
      "rotate:angle=-12,size=crop,interpolation=bicubic",
      "rotate:angle=100,border=mirror",
      "rotate:angle=333,border=wrap-x",
      "rotate:angle=61,border=wrap",
      "rotate:angle=0.3,border=clamp",
      "rotate:angle=17,interpolation=nearest",
      "rotate:angle=270,interpolation=bicubic,border=mirror",
      "rotate:angle=-45,interpolation=bicubic,border=transparent,size=expand",
      "rotate:angle=75,interpolation=bicubic,border=wrap",
      "rotate:angle=-90,size=crop,border=transparent",
      "gaussian:sigma=0.6",
      "gaussian:sigma=1",
      "gaussian:sigma=3.3",
      "gaussian:sigma=0.28",
      "gaussian:sigma=13.3",
      "gaussian:sigma=16",
      "gaussian:sigma=8.05",
      "unsharp:sigma=13,amount=10",
      "gaussian:sigma=50",
      "unsharp:sigma=5,amount=2.5,threshold=0.03",
      "unsharp:sigma=20,amount=10",
      "denoise:strength=0.1,color=0.8",
      "perspective:vertical=1,horizontal=-1,shear=1",
      "tone:highlights=0.8,shadows=-0.7,blacks=0.5,dehaze=-0.6",
      "rotate:angle=7,size=ratio",
      "median:radius=3",
      "median:radius=5",
      "median:radius=7",
      "bilateral:radius=2,spatial=1,range=0.02",
      "bilateral:radius=7,spatial=5,range=0.4",
      "resize:width=300",
      "resize:height=20",
      "resize:width=90,height=90,fit=inside",
      "resize:width=64,height=300",
      "resize:width=100,filter=nearest",
      "resize:width=333,height=9,filter=nearest",
      "resize:width=17,filter=bilinear",
      "resize:width=1,height=1",
      "crop:x=1,y=2,width=30,height=11"}},
    {Reach::small,
     {"box:radius=1000,border=mirror",
      "box:radius=1000,border=wrap",
      "box:radius=0,iterations=2",
      "rotate:angle=90,interpolation=nearest",
      "rotate:angle=-270,size=expand,interpolation=bicubic",
      "rotate:angle=90,border=wrap",
      "rotate:angle=5,interpolation=nearest,border=transparent",
      "rotate:angle=45,size=crop",
      "rotate:angle=-150,interpolation=nearest,border=mirror",
      "rotate:angle=25,interpolation=bicubic,border=wrap-x",
      "gain:scale=0.5",
      "gain:scale=0.1",
      "gain:scale=2.7",
      "channels:red=off,green=off,blue=off",
      "median:radius=4",
      "median:radius=6",
      "exposure:stops=-1.5",
      "levels:black=0.1,white=0.6,gamma=0.45",
      "curves:points=0.1/0.9 0.4/0.2 0.45/0.2 0.6/0.7 0.9/0.1",
      "curves:points=0/0.1 0.1/0.15 0.2/0.9 1/1,channel=green",
      "curves:points=0.2/1 0.7/0,channel=blue",
      "curves:points=0/0 0.6/0.3 0.62/0 1/1",
      "color:hue=-120,saturation=4,contrast=4",
      "levels:black=0.5,white=0.501,gamma=3",
      "curves:points=0/0 0.5/0.1 0.501/0.9 1/1",
      "threshold:level=0.2",
      "threshold:level=1.2",
      "levels:black=-0.2,white=1.3",
      "pixelate:size=3",
      "draw:x1=0.9,y1=0.1,x2=0.2,y2=0.8,thickness=0.03,blend=screen",
      "draw:shape=ellipse,x1=0.9,y1=0.1,x2=-0.1,y2=0.8,thickness=0.05,color=#808080",
      "draw:shape=ellipse,x1=0.1,y1=0.5,x2=0.9,y2=0.5",
      "draw:shape=box,x1=0.1,y1=0.9,x2=0.8,y2=0.2,thickness=0.04",
      "draw:x1=0.5,y1=0.5",
      "lens:distortion=0.6,vignetting=0.4,red=0.5,blue=-1",
      "vignette:amount=1,size=0.3,softness=0.1",
      "heal:spots=0.5/0.5/2",
      "resize:width=7,height=90",
      "resize:width=99,height=51,filter=bilinear"}},
};

Asset random_table(int curve_size, int cube_side) {
    const auto noisy = [](int size, int rows) {
        const Image noise = make_noise({3 * rows + 1, 1, PixelFormat::gray32f}, 1);
        const float* first = noise.view().row<float>(0);
        return filters::lut::Table{size, {0, -0.1F, 0.1F}, {1, 1.2F, 0.9F}, {first, first + ptrdiff_t{3} * rows}};
    };
    const filters::lut::Cube cube{noisy(curve_size, curve_size), noisy(cube_side, cube_side * cube_side * cube_side)};
    return {"random.cube", std::to_string(curve_size), std::make_shared<const std::any>(cube)};
}

/// Noise stands in for the application's codecs and fonts.
std::vector<Step> steps_with_stamps(const Filter& filter) {
    using namespace filters::overlay;
    static constexpr auto size = [](const Lettering& words) {
        return Point{std::ceil(words.pixels * static_cast<double>(words.text.size())), std::ceil(words.pixels)};
    };
    install_application(
        {[](std::string_view file) {
             const bool is_wide = file == "wide";
             return make_patchwork({61, 37, PixelFormat::rgba8, !is_wide, {0, is_wide ? wide_primaries : Primaries()}},
                                   3);
         },
         size,
         [](const Lettering& words) {
             const auto [width, height] = size(words);
             const ImageInfo info{static_cast<int>(width), static_cast<int>(height), PixelFormat::rgba8, true};
             return std::make_shared<const Stamp>(make_patchwork(info, 5).view());
         }});
    std::vector<Step> steps;
    for (const char* settings : {"", "angle=33,x=0.1", "angle=-90,y=1,blend=multiply", "x=0.71,blend=luminosity"}) {
        for (const double scale : {0.02, 0.3, 1.0}) {
            Step& step = steps.emplace_back(filter);
            read_settings(step, settings);
            if (filter.id == "text") {
                read_settings(step, "text=Hi, you,size=" + format_value(scale / 4));
                continue;
            }
            const auto content = filter.parameters[0].asset->parse(steps.size() % 2 == 0 ? "wide" : "clear");
            step.set("file",
                     Asset{"logo.png", std::to_string(steps.size()), std::make_shared<const std::any>(content)});
            step.set("width", scale);
        }
    }
    return steps;
}

std::vector<Step> steps_from_declaration(const Filter& filter) {
    std::vector<Step> steps{Step(filter)};
    for (const Parameter& parameter : filter.parameters) {
        std::vector<Value> values(parameter.choices.begin(), parameter.choices.end());
        if (parameter.type == ParameterType::integer || parameter.type == ParameterType::real) {
            for (const double end : {parameter.min, parameter.max}) values.emplace_back(end);
        }
        for (const Value& value : values) {
            if (value != parameter.default_value) steps.emplace_back(filter).set(parameter.id, value);
        }
    }
    if (filter.needs_application) std::ranges::copy(steps_with_stamps(filter), std::back_inserter(steps));
    if (filter.id == "lut") {
        for (const auto& [curve, side] : {std::pair{0, 5}, {7, 0}, {3, 2}})
            steps.emplace_back(filter).set("file", random_table(curve, side));
    }
    return steps;
}

bool is_legal_and_modest(const Step& step, const ImageInfo& input) {
    try {
        const ImageInfo output = output_info(step, input);
        return output.pixels() <= std::max<size_t>(2 * input.pixels(), 400'000);
    } catch (const UsageError&) {
        return false;
    }
}

/// Pairs steps with kinds and sizes in rotation, so that few cases still meet many combinations.
class Dealer {
public:
    explicit Dealer(Effort effort) : effort_(effort) {}

    void deal(const Step& step, Reach reach) {
        add(step, small_sizes, by_effort(1, 18, 54));
        if (reach >= Reach::medium) add(step, medium_sizes, by_effort(reach >= Reach::large ? 3 : 1, 5, 18));
        if (reach >= Reach::large) add(step, large_sizes, by_effort(0, 2, 9));
        if (reach >= Reach::lines) add(step, line_sizes, by_effort(0, 2, 6));
    }

    std::vector<Case> cases;

private:
    int by_effort(int thin, int usual, int full) const {
        return effort_ == Effort::thin ? thin : effort_ == Effort::usual ? usual : full;
    }

    void add(const Step& step, std::span<const Size> sizes, int count) {
        for (int index = 0; index < count; ++index, ++turn_) {
            const Size size = sizes[turn_ % sizes.size()];
            const std::vector<ImageInfo> kinds = every_kind(size.width, size.height);
            ImageInfo input = kinds[turn_ % kinds.size()];
            if (turn_ % 7 == 3) input.colors.primaries = wide_primaries;
            if (is_legal_and_modest(step, input)) cases.push_back({step, input});
        }
    }

    Effort effort_;
    size_t turn_ = 0;
};

}  // namespace

Effort effort_or(Effort otherwise) {
    const char* setting = std::getenv("WARPSHOP_TEST_EFFORT");
    if (setting == nullptr) return otherwise;
    const std::string name = setting;
    if (name == "thin") return Effort::thin;
    if (name == "usual") return Effort::usual;
    if (name == "full") return Effort::full;
    throw UsageError("WARPSHOP_TEST_EFFORT must be thin, usual or full, not " + name);
}

std::vector<Case> cases_of(const Filter& filter, Effort effort) {
    Dealer dealer(effort);
    for (const Row& row : table) {
        for (const char* text : row.steps) {
            const Step step = parse_step(text);
            if (step.filter.get() == &filter) dealer.deal(step, row.reach);
        }
    }
    for (const Step& step : steps_from_declaration(filter)) dealer.deal(step, Reach::small);
    return dealer.cases;
}

std::vector<ImageInfo> every_kind(int width, int height) {
    std::vector<ImageInfo> kinds;
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        kinds.push_back({width, height, rgba_format(depth), false});
        kinds.push_back({width, height, gray_format(depth), false});
        kinds.push_back({width, height, rgba_format(depth), true});
    }
    return kinds;
}

Image make_patchwork(const ImageInfo& info, uint32_t seed) {
    Image image = make_noise(info, seed);
    visit_kind(info, [&]<class K>(K) {
        using T = typename K::Sample;
        constexpr float full = full_scale<T>;
        for (int y = 0; y < info.height; ++y) {
            for (int x = 0; x < info.width; ++x) {
                auto& samples = image.view().row<typename K::Pixel>(y)[x].c;
                const uint32_t patch = (x / 11 + 3 * (y / 7) + seed) % 10;
                for (int channel = 0; channel < K::planes; ++channel) {
                    const bool is_alpha = channel == 3;
                    T& sample = samples[channel];
                    if (patch == 1) sample = to_sample<T>(full);
                    if (patch == 2) sample = to_sample<T>(is_alpha ? full : 0);
                    if (patch == 4 && is_alpha) sample = 0;
                    if (patch == 6) sample = to_sample<T>(sample * 0.06F + (is_alpha ? 0 : 0.17F * full));
                    if (patch == 8 && !is_alpha) sample = to_sample<T>(sample * 1.5F - 0.25F * full);
                }
            }
        }
    });
    return image;
}

std::string describe(const Step& step, const ImageInfo& input) {
    return format_step(step) + " on " + std::to_string(input.width) + "x" + std::to_string(input.height) + " " +
           std::string(format_name(input.format)) + (input.has_alpha ? "+alpha" : "");
}

}  // namespace warpshop::test
