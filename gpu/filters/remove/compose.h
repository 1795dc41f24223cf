#pragma once

#include "gpu/filters/remove/fades.h"
#include "gpu/filters/remove/pyramid.h"

namespace warpshop::filters::remove {

/// Writes an island's pixels, at the picture's own size and precision. Everything counts from the window's corner.
struct Compose {
    Field field;
    const Shades* fades;
    Plane<uint8_t> hole;
    Shading shading;
    ImageView input;
    ImageView output;
    Rect island;

    WARPSHOP_HD int cell_pixels() const { return cell_side << field.level; }
    int places() const { return field.floor.cell_count * cell_pixels() * cell_pixels(); }

    WARPSHOP_HD void operator()(int index) const {
        const Floor& floor = field.floor;
        const int side = cell_pixels();
        const Place cell = floor.cells[index / side / side];
        const Place pixel{cell.x * side + index % side, cell.y * side + index / side % side};
        if (!island.meets({pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}) || hole.at(pixel.x, pixel.y) == 0) return;

        float sums[4] = {};
        float tint[3] = {};
        float weights = 0;
        Move last_move{};
        Levels levels{};
        for_each_patch_over(floor, pixel, field.level, [&](int number, float weight) {
            const Move move = field.matches[number].move.enlarged(field.level);
            if (weights == 0 || !(move == last_move)) levels = borrowed(pixel, move);
            last_move = move;
            for (int c = 0; c < 3; ++c) {
                sums[c] += weight * levels.c[3] * levels.c[c];
                tint[c] += weight * static_cast<float>(field.tints[number].c[c]);
            }
            sums[3] += weight * levels.c[3];
            weights += weight;
        });
        const Shades fade = fade_at(pixel);
        Levels mean{{0, 0, 0, sums[3] / weights}};
        for (int c = 0; c < 3 && sums[3] > 0; ++c) {
            const float shade = shading.shade_of(sums[c] / sums[3]);
            const float added = (tint[c] / (Tint::unit * weights) + fade.c[c]) / shading.gain;
            mean.c[c] = shading.level_of(fmaxf(shade + added, fminf(shade, 0)));
        }
        write_levels(output, pixel.x, pixel.y, mean);
    }

    /// Blurred by a tent of two pixels each way, so that grain is not faded.
    WARPSHOP_HD Shades fade_at(Place pixel) const {
        const int scale = 1 << field.level;
        const Place first{(2 * pixel.x + 1 - scale) >> (field.level + 1),
                          (2 * pixel.y + 1 - scale) >> (field.level + 1)};
        const auto tent = [&](int place, int tap) {
            return (2 -
                    fabsf(static_cast<float>(2 * place + 1 - (2 * tap + 1) * scale)) / static_cast<float>(2 * scale));
        };
        const Floor& floor = field.floor;
        MeanShades mean{{}, 0.01F};
        for (int y = first.y - 1; y <= first.y + 2; ++y) {
            for (int x = first.x - 1; x <= first.x + 2; ++x) {
                const Place tap{clamp_index(x, floor.numbers.width * cell_side),
                                clamp_index(y, floor.numbers.height * cell_side)};
                const int number = floor.numbers.at(tap.x / cell_side, tap.y / cell_side);
                if (number >= 0)
                    mean.add(fades[number * fades_a_patch + tap.y % cell_side * cell_side + tap.x % cell_side],
                             tent(pixel.x, x) * tent(pixel.y, y));
            }
        }
        return mean.value();
    }

    /// Catmull-Rom. The nearest pixel stands in for any that is in the hole, or has another alpha.
    WARPSHOP_HD Levels borrowed(Place pixel, const Move& move) const {
        const Place source = move(pixel);
        const Levels nearest =
            read_levels(input, clamp_index(source.x, hole.width), clamp_index(source.y, hole.height));
        if (!move.stretches()) return nearest;
        const Place way = move.way_of(pixel);
        const auto cubic = [](int way_along, int tap) {
            return catmull_rom(fabsf(static_cast<float>((way_along & (Move::unit - 1)) - tap * Move::unit)) /
                               Move::unit);
        };
        Levels sum{{0, 0, 0, nearest.c[3]}};
        for (int down = -1; down <= 2; ++down) {
            for (int across = -1; across <= 2; ++across) {
                const Place tap =
                    pixel + Place{(way.x >> Move::fraction_bits) + across, (way.y >> Move::fraction_bits) + down};
                Levels levels = hole.contains(tap.x, tap.y) && hole.at(tap.x, tap.y) == 0
                                    ? read_levels(input, tap.x, tap.y)
                                    : nearest;
                if (levels.c[3] != nearest.c[3]) levels = nearest;
                const float weight = cubic(way.x, across) * cubic(way.y, down);
                for (int c = 0; c < 3; ++c) sum.c[c] += weight * levels.c[c];
            }
        }
        return sum;
    }
};

}  // namespace warpshop::filters::remove
