#include "gpu/cpu/tone.h"

#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/cpu/parallel.h"

namespace warpshop::cpu {
namespace {

template <class In, class Out, class Map>
void map_row(const In* input, Out* output, int width, Map map) {
    using T = typename Out::Sample;
    for (int x = 0; x < width; ++x) {
        const In pixel = input[x];
        for (int channel = 0; channel < Out::colors; ++channel)
            output[x].c[channel] = map(channel, pixel.c[channel % In::channels]);
        if constexpr (Out::channels == 4)
            output[x].c[3] = In::channels == 4 ? pixel.c[In::channels - 1] : static_cast<T>(full_scale<T>);
    }
}

template <class T, class Map>
void map_samples(const Job& job, Map map) {
    using Gray = Pixel<T, 1>;
    using Rgba = Pixel<T, 4>;
    const int width = job.input.info.width;
    for_each_row(job, [&](int y) {
        if (job.output.info.is_gray()) return map_row(job.input.row<Gray>(y), job.output.row<Gray>(y), width, map);
        if (job.input.info.is_gray()) return map_row(job.input.row<Gray>(y), job.output.row<Rgba>(y), width, map);
        map_row(job.input.row<Rgba>(y), job.output.row<Rgba>(y), width, map);
    });
}

template <class T>
void map_by_table(const Job& job, const std::function<double(int, double)>& curve) {
    constexpr double full = full_scale<T>;
    constexpr int levels = static_cast<int>(full) + 1;
    std::vector<T> table(job.output.info.is_gray() ? levels : 3 * levels);
    for_each_band(job, static_cast<int>(table.size()), 4096, [&](int first, int end) {
        for (int index = first; index < end; ++index) {
            const double fraction = curve(index / levels, (index % levels) / full);
            table[index] = to_sample<T>(static_cast<float>(std::min(fraction, 1.0) * full));
        }
    });
    map_samples<T>(job, [entries = table.data()](int channel, T level) { return entries[channel * levels + level]; });
}

}  // namespace

void apply_tone(const Job& job, const std::function<double(int, double)>& curve) {
    if (job.input.info.depth() == Depth::u8) return map_by_table<uint8_t>(job, curve);
    if (job.input.info.depth() == Depth::u16) return map_by_table<uint16_t>(job, curve);
    map_samples<float>(job, [&](int channel, float level) { return static_cast<float>(curve(channel, level)); });
}

}  // namespace warpshop::cpu
