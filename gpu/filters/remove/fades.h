#pragma once

#include "gpu/filters/remove/tints.h"

namespace warpshop::filters::remove {

/// What each patch borrows, and its tint.
struct Field {
    Floor floor;
    /// How often the floor was halved.
    int level;
    const Match* matches;
    const Tint* tints;
};

/// Calls `visit(number, weight)` for each patch over a pixel, in a picture 2 to the `level` times as wide as the floor.
/// The weight falls steeply from a patch's middle, since the mean of two textures is softer than either.
template <class Visit>
WARPSHOP_HD void for_each_patch_over(const Floor& floor, Place pixel, int level, const Visit& visit) {
    const int side = patch_side << level;
    for (int corner = 0; corner < 4; ++corner) {
        const Place patch{(pixel.x >> level) / cell_side - corner % 2, (pixel.y >> level) / cell_side - corner / 2};
        const int number = floor.number_of(patch);
        if (number < 0) continue;
        const auto slope = [&](int place, int origin) {
            const int inside = place - (origin << level);
            return static_cast<float>(std::min(2 * inside + 1, 2 * (side - inside) - 1));
        };
        const float tent = slope(pixel.x, floor.origin_of(patch).x) * slope(pixel.y, floor.origin_of(patch).y) /
                           static_cast<float>(side * side);
        visit(number, tent * tent);
    }
}

/// In a texel's levels.
struct Shades {
    float c[3];
};

struct MeanShades {
    Shades sums{};
    float weights = 0;

    WARPSHOP_HD void add(const Shades& shades, float weight) {
        for (int c = 0; c < 3; ++c) sums.c[c] += weight * shades.c[c];
        weights += weight;
    }
    WARPSHOP_HD Shades value() const { return {{sums.c[0] / weights, sums.c[1] / weights, sums.c[2] / weights}}; }
};

/// Each patch keeps a fade for each pixel of its first cell.
inline constexpr int fades_a_patch = cell_side * cell_side;

/// What must be added at a seam for a cloud or a ripple to fade out slowly, while hard edges stay as they are.
struct MeasureFades {
    Field field;
    Shades* fades;
    /// It asks every so many patches.
    int stride;

    WARPSHOP_HD void operator()(int index) const {
        const Place patch = field.floor.patches[index / fades_a_patch];
        const Place pixel{patch.x * cell_side + index % cell_side, patch.y * cell_side + index / cell_side % cell_side};
        MeanShades borrowed;
        int own = 0;
        float own_weight = 0;
        for_each_patch_over(field.floor, pixel, 0, [&](int number, float weight) {
            borrowed.add(shades_from(number, pixel), weight);
            if (weight > own_weight) own = number;
            own_weight = fmaxf(own_weight, weight);
        });
        Shades fade = towards_other_pieces(pixel, own, borrowed.value());
        const Shades more = towards_rim(pixel, own, fade);
        for (int c = 0; c < 3; ++c) fade.c[c] += more.c[c];
        fades[index] = fade;
    }

    WARPSHOP_HD Shades towards_other_pieces(Place pixel, int own, const Shades& base) const {
        constexpr int reach = 4;
        const Floor& floor = field.floor;
        const int pitch = stride * cell_side;
        const Place source = field.matches[own].move(pixel);
        const Place first{(pixel.x - cell_side + pitch) / pitch - reach, (pixel.y - cell_side + pitch) / pitch - reach};
        const auto bell = [&](int place, int post) {
            const float away =
                fabsf(static_cast<float>(place - post * pitch - cell_side) + 0.5F) / static_cast<float>(reach * pitch);
            return 1 - away * away * (3 - 2 * away);
        };
        MeanShades mean{{}, 0.01F};
        for (int y = first.y; y < first.y + 2 * reach; ++y) {
            for (int x = first.x; x < first.x + 2 * reach; ++x) {
                if (!floor.numbers.contains(x * stride, y * stride)) continue;
                const float weight = bell(pixel.x, x) * bell(pixel.y, y);
                const int number = floor.numbers.at(x * stride, y * stride);
                const Place there = number < 0 ? source : field.matches[number].move(pixel);
                const bool is_other = (there - source).length() > 2 && floor.is_kept(there);
                // Near the rim there is less of it, since the rim was matched by the nearest piece alone.
                mean.add(is_other ? gentle_step(base, shades_from(number, pixel)) : Shades{},
                         number < 0 ? 4 * weight : weight);
            }
        }
        return mean.value();
    }

    WARPSHOP_HD Shades towards_rim(Place pixel, int own, const Shades& fade) const {
        constexpr int reach = 3;
        const Floor& floor = field.floor;
        MeanShades mean{{}, 0.08F};
        for (int down = -reach; down <= reach; ++down) {
            for (int across = -reach; across <= reach; ++across) {
                const Place kept = pixel + Place{across, down};
                if (!floor.is_kept(kept) || !floor.is_kept(field.matches[own].move(kept))) continue;
                Shades made = shades_from(own, kept);
                Shades wanted{};
                for (int c = 0; c < 3; ++c) {
                    made.c[c] += fade.c[c];
                    wanted.c[c] = floor.texels.at(kept.x, kept.y).c[c];
                }
                const auto square = static_cast<float>(1 + across * across + down * down);
                mean.add(gentle_step(made, wanted), 1 / (square * square));
            }
        }
        return mean.value();
    }

    WARPSHOP_HD Shades shades_from(int number, Place pixel) const {
        const Texel texel = field.floor.borrowed(pixel, field.matches[number].move);
        Shades shades{};
        for (int c = 0; c < 3; ++c)
            shades.c[c] = texel.c[c] + static_cast<float>(field.tints[number].c[c]) / Tint::unit;
        return shades;
    }

    /// The difference; but less, and finally nothing, as that grows.
    WARPSHOP_HD static Shades gentle_step(const Shades& from, const Shades& to) {
        constexpr float halved_at = 64;
        Shades step{};
        float square = 0;
        for (int c = 0; c < 3; ++c) {
            step.c[c] = to.c[c] - from.c[c];
            square += step.c[c] * step.c[c] / (halved_at * halved_at);
        }
        for (float& part : step.c) part /= 1 + square * square;
        return step;
    }
};

}  // namespace warpshop::filters::remove
