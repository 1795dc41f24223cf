#include "app/files/codecs/light.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "gpu/core/capture.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

constexpr float white_nits = 203;

constexpr float pq_c1 = 3424.F / 4096;
constexpr float pq_c2 = 2413.F / 128;
constexpr float pq_c3 = 2392.F / 128;

float light_to_pq(float light) {
    const float root = std::pow(held_within(light * (white_nits / 10000), 0, 1), 2610.F / 16384);
    return std::pow((pq_c1 + pq_c2 * root) / (1 + pq_c3 * root), 2523.F / 32);
}

float pq_to_light(float signal) {
    const float root = std::pow(std::clamp(signal, 0.F, 1.F), 32.F / 2523);
    return std::pow(std::max(root - pq_c1, 0.F) / (pq_c2 - pq_c3 * root), 16384.F / 2610) * (10000 / white_nits);
}

float hlg_to_scene(float signal) {
    constexpr float a = 0.17883277F;
    constexpr float b = 1 - 4 * a;
    constexpr float c = 0.55991073F;
    signal = std::clamp(signal, 0.F, 1.F);
    return signal <= 0.5F ? signal * signal / 3 : (std::exp((signal - c) / a) + b) / 12;
}

Image as_floats(Image integers) {
    if (integers.info().depth() == Depth::f32) return integers;
    Image floats(with_depth(integers.info(), Depth::f32));
    const size_t count = size_t{1} * floats.info().width * floats.info().channels();
    visit_depth(integers.info().depth(), [&]<class T>(T) {
        tbb::parallel_for(0, floats.info().height, [&](int y) {
            std::ranges::transform(std::span(integers.view().row<T>(y), count), floats.view().row<float>(y),
                                   [](T level) { return level / full_scale<T>; });
        });
    });
    return floats;
}

}  // namespace

void state_linear_light(ColorStatement colors, Metadata& metadata) {
    colors.curve = ColorStatement::Gamma{1};
    metadata.profile = profile_of(colors, "Linear light");
    if (metadata.profile.isEmpty()) throw Damaged("its primaries make no sense");
    const auto& [red, green, blue] = colors.primaries;
    const std::array values{red.x, red.y, green.x, green.y, blue.x, blue.y, colors.white.x, colors.white.y};
    std::ranges::transform(values, metadata.origin.chromaticities.emplace().begin(),
                           [](double value) { return static_cast<float>(value); });
    metadata.origin.holds_light = metadata.origin.states_colors = true;
}

void state_coded_colors(int primaries, int transfer, Reading& reading) {
    constexpr int unspecified = 2;
    Metadata& metadata = reading.picture.metadata;
    const ColorStatement colors = colors_of_codes(primaries, transfer);
    reading.transfer = transfer;
    if (is_hdr_transfer(transfer)) return state_linear_light(colors, metadata);
    metadata.origin.states_colors = primaries != unspecified;
    metadata.profile = profile_of(colors);
}

void encode_pq(const ImageView& row) {
    const int channels = row.info.channels();
    for (int index = 0; index < row.info.width * channels; ++index) {
        float& sample = row.row<float>(0)[index];
        if (index % channels < 3) sample = light_to_pq(sample);
    }
}

int hdr_primaries(const Origin& origin) {
    if (!origin.capture || origin.capture->sensor || !origin.chromaticities) return 0;
    // Those of sRGB, Rec. 2020 and Display P3.
    for (const int code : {1, 9, 12}) {
        const ColorStatement known = colors_of_codes(code, pq_transfer);
        const auto& [red, green, blue] = known.primaries;
        const std::array values{red.x, red.y, green.x, green.y, blue.x, blue.y, known.white.x, known.white.y};
        const auto is_near = [](double one, float other) { return std::abs(one - other) < 0.002; };
        if (std::ranges::equal(values, *origin.chromaticities, is_near)) return code;
    }
    return 0;
}

Image decode_hdr(Image signal, int transfer) {
    Image floats = as_floats(std::move(signal));
    const ImageView pixels = floats.view();
    const size_t colors = pixels.info.is_gray() ? 1 : 3;
    tbb::parallel_for(0, pixels.info.height, [&](int y) {
        float* sample = pixels.row<float>(y);
        for (int x = 0; x < pixels.info.width; ++x, sample += pixels.info.channels()) {
            const std::span color(sample, colors);
            std::ranges::transform(color, color.begin(), transfer == pq_transfer ? pq_to_light : hlg_to_scene);
            if (transfer == pq_transfer) continue;
            const float luminance =
                colors == 1 ? color[0] : 0.2627F * color[0] + 0.678F * color[1] + 0.0593F * color[2];
            const float gain = std::pow(luminance, 0.2F) * (1000 / white_nits);
            for (float& light : color) light *= gain;
        }
    });
    return floats;
}

}  // namespace warpshop
