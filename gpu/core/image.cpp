#include "gpu/core/image.h"

#include <array>
#include <cstring>
#include <string>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

constexpr std::array<std::string_view, 6> format_names = {"gray8", "gray16", "gray32f", "rgba8", "rgba16", "rgba32f"};

/// SplitMix64's finaliser: the same noise with every standard library.
uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31U);
}

}  // namespace

void copy_pixels(const ImageView& from, const ImageView& to) {
    for (int y = 0; y < from.info.height; ++y) std::memcpy(to.row(y), from.row(y), from.info.row_bytes());
}

Image make_noise(const ImageInfo& info, uint32_t seed) {
    Image image(info);
    visit_kind(info, [&]<class K>(K) {
        using Sample = typename K::Sample;
        auto* pixels = image.view().row<typename K::Pixel>(0);
        uint64_t state = scramble(seed);
        for (size_t index = 0; index < info.pixels(); ++index) {
            state += 0x9e3779b97f4a7c15U;
            uint64_t bits = scramble(state);
            for (int channel = 0; channel < K::channels; ++channel, bits >>= 16U) {
                Sample sample{};
                if constexpr (std::is_same_v<Sample, float>) {
                    sample = static_cast<float>(bits & 0xffffU) / 65535.F;
                } else {
                    sample = static_cast<Sample>(bits);
                }
                pixels[index].c[channel] = channel < K::planes ? sample : static_cast<Sample>(full_scale<Sample>);
            }
        }
    });
    return image;
}

std::string_view format_name(PixelFormat format) { return format_names.at(static_cast<size_t>(format)); }

PixelFormat parse_format(std::string_view name) {
    std::string known;
    for (size_t index = 0; index < format_names.size(); ++index) {
        if (format_names[index] == name) return static_cast<PixelFormat>(index);
        known.append(index == 0 ? "" : ", ").append(format_names[index]);
    }
    throw UsageError("unknown pixel format '" + std::string(name) + "'; the formats are " + known);
}

}  // namespace warpshop
