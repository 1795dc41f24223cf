#pragma once

#include "gpu/filters/common/portable.h"
#include "gpu/filters/heal/patches.h"

namespace warpshop::filters::heal {

/// In whole numbers, so that every device chooses the same place.
WARPSHOP_HD int64_t distance_between(const Levels& first, const Levels& second, Depth depth) {
    const float scale = depth == Depth::f32 ? 4096 : 1;
    int64_t sum = 0;
    for (int c = 0; c < 3; ++c) {
        const int difference = static_cast<int>(held_within(first.c[c], -65536, 65536) * scale) -
                               static_cast<int>(held_within(second.c[c], -65536, 65536) * scale);
        sum += difference < 0 ? -difference : difference;
    }
    return sum;
}

template <class Column>
WARPSHOP_HD auto read_shifted(const ImageView& image, Column x, int y, Place shift) {
    const auto shifted = [&](int column) { return clamp_index(column + shift.x, image.info.width); };
    return read_mapped(image, x, shifted, clamp_index(y + shift.y, image.info.height));
}

WARPSHOP_HD Levels read_shifted(const ImageView& image, Place place, Place shift) {
    return read_shifted(image, place.x, place.y, shift);
}

/// A good source is like the spot along the ring, and has no spot of its own inside.
struct Score {
    ImageView input;
    const Patch* patches;
    int64_t* scores;

    WARPSHOP_HD void operator()(int candidate, int index) const {
        const Patch& patch = patches[index];
        const Place shift = patch.shifts[candidate];
        int64_t sum = 0;
        for (int k = 0; k < ring_points; ++k) {
            const Levels there = read_shifted(input, patch.ring[k], shift);
            sum += distance_between(read_shifted(input, patch.ring[k], {}), there, input.info.depth()) +
                   distance_between(read_shifted(input, patch.probes[k], shift), there, input.info.depth());
        }
        scores[index * candidates + candidate] = sum;
    }
};

struct Graft {
    Place shift;
    /// What the borrowed texture lacks at each point of the ring.
    float seam[ring_points][3];
};

struct MeasureSeam {
    ImageView input;
    const Patch* patches;
    const int64_t* scores;
    Graft* grafts;

    WARPSHOP_HD void operator()(int k, int index) const {
        const int64_t* own_scores = scores + index * candidates;
        int best = 0;
        for (int candidate = 1; candidate < candidates; ++candidate)
            best = own_scores[candidate] < own_scores[best] ? candidate : best;
        const Patch& patch = patches[index];
        const Levels here = read_shifted(input, patch.ring[k], {});
        const Levels there = read_shifted(input, patch.ring[k], patch.shifts[best]);
        for (int c = 0; c < 3; ++c) grafts[index].seam[k][c] = here.c[c] - there.c[c];
        if (k == 0) grafts[index].shift = patch.shifts[best];
    }
};

/// With no patches it copies.
struct Cover {
    ImageView input;
    ImageView output;
    Place corner;
    int count;
    const Patch* patches;
    const Graft* grafts;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column column, int row) const {
        const Column x = column + corner.x;
        const int y = row + corner.y;
        const auto squared_distance = [&](Place place) {
            const Real across = place_of(x + -place.x);
            const auto down = static_cast<float>(y - place.y);
            return across * across + down * down;
        };
        auto pixel = read_levels(input, x, y);
        for (int index = 0; index < count; ++index) {
            const Patch& patch = patches[index];
            const Real distance = square_root(squared_distance(patch.center));
            if (!any(distance < patch.reach)) continue;
            // Weights of 1 / distance² stretch the seam across the disc like a soap film.
            Real film[3] = {0, 0, 0};
            Real weights = 0;
            for (int k = 0; k < ring_points; ++k) {
                const Real weight = 1 / (1 + squared_distance(patch.ring[k]));
                for (int c = 0; c < 3; ++c) film[c] += weight * grafts[index].seam[k][c];
                weights += weight;
            }
            const auto borrowed = read_shifted(input, x, y, grafts[index].shift);
            const Real cover = 1 - smooth_rise(distance, patch.radius, patch.reach - patch.radius);
            for (int c = 0; c < 3; ++c)
                pixel.c[c] = select(distance < patch.reach,
                                    pixel.c[c] + cover * (borrowed.c[c] + film[c] / weights - pixel.c[c]), pixel.c[c]);
        }
        write_levels(output, x, y, pixel);
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.input.info;
    runner.each_lane("copy", info.width, info.height, 20, Cover{job.input, job.output, {}, 0, nullptr, nullptr});
    const std::vector<Patch> listed = patches_in(patches_of(job.step, job.whole_input()), job.input_place());
    if (listed.empty()) return;

    const int count = static_cast<int>(listed.size());
    const Patch* const patches = runner.upload(0, listed);
    auto* const scores = runner.template scratch<int64_t>(1, listed.size() * candidates);
    auto* const grafts = runner.template scratch<Graft>(2, listed.size());
    runner.each("score", candidates, count, 100.0 * ring_points, Score{job.input, patches, scores});
    runner.each("measure_seam", ring_points, count, 300, MeasureSeam{job.input, patches, scores, grafts});
    for (const Patch& patch : listed) {
        runner.each_lane("cover", patch.end.x - patch.begin.x, patch.end.y - patch.begin.y, 30.0 * ring_points * count,
                         Cover{job.input, job.output, patch.begin, count, patches, grafts});
    }
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::heal
