#pragma once

#include "gpu/core/error.h"
#include "gpu/filters/remove/choosing.h"
#include "gpu/filters/remove/compose.h"
#include "gpu/filters/remove/hole.h"

namespace warpshop::filters::remove {

/// Takes each island of a mask from its weights to the pass that writes its pixels.
template <class Runner>
class Filling {
public:
    Filling(Runner& runner, const ImageView& input, const ImageView& output, uint32_t seed)
        : space_{runner}, input_(input), output_(output), seed_(seed) {}

    /// Calls `finish(space, compose)` for each. Throws UsageError if too little of the picture is kept.
    template <class Finish>
    void run(const ImageView& weights, int margin, const Finish& finish) {
        const Marks tiles = marks_of<tile_side>(weights).grown(divide_up(margin, tile_side));
        const GrownMask mask{weights, margin, {space_.upload(tiles.values), tiles.width, tiles.height}};
        const size_t first_slot = space_.next_slot;
        for (const Island& island : islands_of(tiles, input_.info)) {
            for (int reach = 4 * island.depth + 64;; reach *= 2) {
                space_.next_slot = first_slot;
                const Rect window = island.box.grown(reach).within(input_.info).aligned(tile_side, tile_side);
                const Plane<uint8_t> hole = hole_in(mask, window);
                const ImageView bytes{reinterpret_cast<std::byte*>(hole.values),
                                      static_cast<size_t>(hole.width),
                                      {hole.width, hole.height, PixelFormat::gray8}};
                const std::vector<Storey> storeys = storeys_of(marks_of<cell_side>(bytes), window, island.depth);
                if (!storeys.empty()) {
                    finish(space_, composition(island, window, hole, storeys));
                    break;
                }
                if (window == Rect::of(input_.info))
                    throw UsageError(
                        "remove: the mask leaves nothing to fill it from; keep at least 12 by 12 pixels outside it and "
                        "its margin");
            }
        }
    }

private:
    Compose composition(const Island& island, const Rect& window, const Plane<uint8_t>& hole,
                        const std::vector<Storey>& storeys) {
        const Rect whole = Rect::of(input_.info);
        const ImageView seen = part_of(input_, whole, window);
        const Shading shading = shading_of(seen, hole);
        const std::vector<Floor> floors = floors_of(storeys, seen, hole, shading);
        const Field field = Choosing<Runner>(space_, storeys, floors).field(seed_);

        const int fade_count = field.floor.patch_count * fades_a_patch;
        auto* const fades = space_.template allocate<Shades>(fade_count);
        // A fade is as wide at any size as it would be at the smallest.
        const int stride = std::max((1 << (floors.size() - 1 - field.level)) / 2, 1);
        space_.each("measure_fades", fade_count, 3000, MeasureFades{field, fades, stride});
        const Rect box = island.box.mapped(Affine::shift(-window.left, -window.top));
        return {field, fades, hole, shading, seen, part_of(output_, whole, window), box};
    }

    template <int Side>
    Marks marks_of(const ImageView& bytes) {
        const auto marks =
            space_.template plane<uint8_t>(divide_up(bytes.info.width, Side), divide_up(bytes.info.height, Side));
        space_.each("mark", marks, Side * Side, MarkSquares<Side>{bytes, marks});
        return {space_.runner.download(marks.values, marks.count()), marks.width, marks.height};
    }

    Plane<uint8_t> hole_in(const GrownMask& mask, const Rect& window) {
        const Rect around = window.grown(mask.margin).within(input_.info);
        const auto gaps = space_.template plane<uint8_t>(window.width(), around.height());
        const auto hole = space_.template plane<uint8_t>(window.width(), window.height());
        const double cost = 10 + 4 * mask.margin;
        space_.each("measure_gaps", gaps, cost, MeasureGaps{mask, {window.left, around.top}, gaps});
        space_.each("mark_hole", hole, cost,
                    MarkHole{mask, {window.left, window.top}, gaps, window.top - around.top, hole});
        return hole;
    }

    /// Nearly the brightest of the surroundings becomes a texel's white, be they a night or far beyond white.
    Shading shading_of(const ImageView& seen, const Plane<uint8_t>& hole) {
        Shading shading{seen.info.colors.gamma > 0 && seen.info.colors.gamma < 1.5F};
        const auto samples = space_.template plane<float>(brightness_samples, brightness_samples);
        space_.each("sample", samples, 50, SampleBrightness{seen, hole, shading, samples});
        std::vector<float> shades = space_.runner.download(samples.values, samples.count());
        std::erase_if(shades, [](float shade) { return shade < 1e-20F; });
        std::sort(shades.begin(), shades.end());
        shading.gain =
            230 / (shades.empty() ? shading.shade_of(seen.info.full_scale()) : shades[shades.size() * 49 / 50]);
        return shading;
    }

    std::vector<Floor> floors_of(const std::vector<Storey>& storeys, const ImageView& seen, const Plane<uint8_t>& hole,
                                 const Shading& shading) {
        std::vector<Floor> floors;
        for (const Storey& storey : storeys) {
            const Floor floor{space_.template plane<Texel>(storey.width, storey.height),
                              floors.empty() ? hole : space_.template plane<uint8_t>(storey.width, storey.height),
                              {space_.upload(storey.numbers), storey.patch_counts.x, storey.patch_counts.y},
                              space_.upload(storey.cells),
                              space_.upload(storey.patches),
                              static_cast<int>(storey.cells.size()),
                              static_cast<int>(storey.patches.size()),
                              storey.refuge};
            if (floors.empty()) {
                space_.each("describe", floor.texels, 40, Describe{seen, shading, floor});
            } else {
                space_.each("halve", floor.texels, 300, Halve{floors.back(), floor});
            }
            floors.push_back(floor);
        }
        Floor& top = floors.back();
        const auto spread = space_.template plane<Texel>(top.texels.width, top.texels.height);
        space_.each("spread_detail", spread, 600, SpreadDetail{top, spread});
        top.texels = spread;
        return floors;
    }

    Workspace<Runner> space_;
    ImageView input_;
    ImageView output_;
    uint32_t seed_;
};

/// Writes only the pixels to fill. A job that was given no mask has none.
template <class Runner, class Finish>
void fill_mask(Runner& runner, const Job& job, const Finish& finish) {
    if (job.others.empty()) return;
    Filling<Runner>(runner, job.input, job.output, job.step.integer("seed"))
        .run(job.others.front(), job.step.integer("margin"), finish);
}

template <class Runner>
void fill_mask(Runner& runner, const Job& job) {
    fill_mask(runner, job, [](Workspace<Runner>& space, const Compose& compose) {
        space.each("compose", compose.places(), 400, compose);
    });
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::remove
