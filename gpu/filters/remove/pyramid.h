#pragma once

#include "gpu/filters/common/portable.h"
#include "gpu/filters/remove/texels.h"

/// The passes that make the texels of every floor. None reads a pixel of the hole.
namespace warpshop::filters::remove {

/// Between a picture's levels and a scale on which equal steps look about equal.
struct Shading {
    bool is_linear;
    /// From there to a texel's.
    float gain = 1;

    WARPSHOP_HD float shade_of(float level) const { return is_linear ? copysignf(sqrtf(fabsf(level)), level) : level; }
    WARPSHOP_HD float level_of(float shade) const { return is_linear ? shade * fabsf(shade) : shade; }
};

inline constexpr int brightness_samples = 48;

/// On a lattice; 0 in the hole.
struct SampleBrightness {
    ImageView input;
    Plane<uint8_t> hole;
    Shading shading;
    Plane<float> samples;

    WARPSHOP_HD void operator()(int column, int row) const {
        const int x = column * (hole.width - 1) / (brightness_samples - 1);
        const int y = row * (hole.height - 1) / (brightness_samples - 1);
        const Levels levels = hole.at(x, y) != 0 ? Levels{} : read_levels(input, x, y);
        const float brightest = shading.shade_of(fmaxf(levels.c[0], fmaxf(levels.c[1], levels.c[2])));
        samples.at(column, row) = levels.c[3] > 0 && std::isfinite(brightest) ? brightest : 0;
    }
};

struct Describe {
    ImageView input;
    Shading shading;
    Floor floor;

    WARPSHOP_HD void operator()(int x, int y) const {
        Texel texel{};
        if (floor.hole.at(x, y) == 0) {
            const auto byte = [](float value) {
                return static_cast<uint8_t>(value > 0 ? (value < 255 ? value : 255) : 0);
            };
            const Levels levels = read_levels(input, x, y);
            const float alpha = input.info.has_alpha ? levels.c[3] / input.info.full_scale() : 1;
            for (int c = 0; c < 3; ++c) texel.c[c] = byte(shading.shade_of(levels.c[c]) * shading.gain * alpha);
            texel.c[3] = byte(alpha * 255);
        }
        floor.texels.at(x, y) = texel;
    }
};

/// A pixel is in the hole if any of its four is.
struct Halve {
    Floor fine;
    Floor coarse;

    WARPSHOP_HD void operator()(int x, int y) const {
        const auto column = [&](int tap) { return clamp_index(2 * x - 1 + tap, fine.hole.width); };
        const auto row = [&](int tap) { return clamp_index(2 * y - 1 + tap, fine.hole.height); };
        const auto is_hole = [&](int across, int down) { return fine.hole.at(column(across), row(down)) != 0; };
        const bool is_in_hole = is_hole(1, 1) || is_hole(2, 1) || is_hole(1, 2) || is_hole(2, 2);
        coarse.hole.at(x, y) = is_in_hole ? 1 : 0;
        Texel texel{};
        if (!is_in_hole) {
            uint16_t sums[texel_channels] = {};
            int grays[4][4];
            for (int down = 0; down < 4; ++down) {
                for (int across = 0; across < 4; ++across) {
                    const Texel tap = is_hole(across, down) ? fine.texels.at(column(1 + across / 2), row(1 + down / 2))
                                                            : fine.texels.at(column(across), row(down));
                    const int weight = (across % 3 == 0 ? 1 : 3) * (down % 3 == 0 ? 1 : 3);
                    for (int c = 0; c < texel_channels; ++c) sums[c] += weight * tap.c[c];
                    grays[down][across] = tap.c[0] + 2 * tap.c[1] + tap.c[2];
                }
            }
            int detail[2] = {};
            for (int line = 0; line < 4; ++line) {
                for (int step = 0; step < 3; ++step) {
                    detail[0] += std::abs(grays[line][step + 1] - grays[line][step]);
                    detail[1] += std::abs(grays[step + 1][line] - grays[step][line]);
                }
            }
            for (int c = 0; c < 4; ++c) texel.c[c] = static_cast<uint8_t>((sums[c] + 32) / 64);
            for (int axis = 0; axis < 2; ++axis) {
                texel.c[4 + axis] = static_cast<uint8_t>(std::min(detail[axis] / 24, 255));
                texel.c[6 + axis] = static_cast<uint8_t>(std::min((sums[4 + axis] + sums[6 + axis]) * 3 / 320, 255));
            }
        }
        coarse.texels.at(x, y) = texel;
    }
};

/// Replaces the detail by its mean nearby, so that stripes are more like stripes out of step than like a plain wall.
struct SpreadDetail {
    Floor floor;
    Plane<Texel> spread;

    WARPSHOP_HD void operator()(int x, int y) const {
        constexpr int reach = 2;
        Texel texel = floor.texels.at(x, y);
        const auto gray = [&](int column, int row) {
            const Texel own = floor.texels.at(column, row);
            return own.c[0] + 2 * own.c[1] + own.c[2];
        };
        for (int axis = 0; axis < 2 && floor.is_kept({x, y}); ++axis) {
            int count = 0;
            int steps = 0;
            int finer = 0;
            for (int row = y - reach; row <= y + reach - axis; ++row) {
                for (int column = x - reach; column < x + reach + axis; ++column) {
                    if (!floor.is_kept({column, row}) || !floor.is_kept({column + 1 - axis, row + axis})) continue;
                    ++count;
                    steps += std::abs(gray(column + 1 - axis, row + axis) - gray(column, row));
                    finer += floor.texels.at(column, row).c[4 + axis] + floor.texels.at(column, row).c[6 + axis];
                }
            }
            count = std::max(count, 1);
            texel.c[4 + axis] = static_cast<uint8_t>(std::min(root_of(324 * steps / count), 255));
            texel.c[6 + axis] = static_cast<uint8_t>(std::min(root_of(288 * finer / count), 255));
        }
        spread.at(x, y) = texel;
    }
};

}  // namespace warpshop::filters::remove
