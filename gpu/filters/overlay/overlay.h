#pragma once

#include "gpu/filters/overlay/layer.h"
#include "gpu/filters/overlay/stamp.h"

namespace warpshop::filters::overlay {

/// Where a stamp lies on a step's input, in its pixels.
struct Frame {
    Point center;
    Point size;
    /// Degrees, counter-clockwise.
    double angle = 0;

    /// From `x`, `y` and `angle`. An upright one lies on whole pixels, so that it stays crisp.
    static Frame of(const Step& step, const ImageInfo& input, Point size);
    /// From its own axes, with the origin in its middle.
    Affine to_picture() const { return ShapeBox{center, {}, angle}.to_plane(); }
};

struct Placed {
    /// Null where there is nothing to put on.
    std::shared_ptr<const Stamp> stamp = {};
    Frame frame = {};

    /// The smallest sheet that has a pixel for each of the picture's.
    size_t sheet() const;
    /// That sheet's pixels for one of the picture's, each way.
    Point scale() const;
    Rect bounds() const;
};

/// `x`, `y` and `angle`, around the filter's own parameters.
std::vector<Parameter> with_place(Parameter content, std::vector<Parameter> others);
Placed placed(const Step& step, const ImageInfo& input);

/// Catmull-Rom, widened where the stamp shrinks.
class StampLayer {
public:
    StampLayer(const Placed& placed, const float* table)
        : sheet_(placed.stamp->sheets()[placed.sheet()]),
          texels_(reinterpret_cast<const Stamp::Texel*>(table) + sheet_.first),
          center_x_(static_cast<float>(std::floor(placed.frame.center.x))),
          center_y_(static_cast<float>(std::floor(placed.frame.center.y))),
          nudge_x_(static_cast<float>(0.5 + center_x_ - placed.frame.center.x)),
          nudge_y_(static_cast<float>(0.5 + center_y_ - placed.frame.center.y)),
          cosine_(static_cast<float>(placed.frame.to_picture().xx)),
          sine_(static_cast<float>(placed.frame.to_picture().xy)),
          half_width_(static_cast<float>(placed.frame.size.x / 2)),
          half_height_(static_cast<float>(placed.frame.size.y / 2)),
          scale_x_(static_cast<float>(placed.scale().x)),
          scale_y_(static_cast<float>(placed.scale().y)),
          reach_(2 * std::clamp(scale_x_, 1.F, 2.F)) {}

    WARPSHOP_HD Ink operator()(int x, int y) const {
        const float right = static_cast<float>(x) - center_x_ + nudge_x_;
        const float down = static_cast<float>(y) - center_y_ + nudge_y_;
        const float along = right * cosine_ - down * sine_;
        const float across = right * sine_ + down * cosine_;
        const float inside =
            fraction(half_width_ - fabsf(along) + 0.5F) * fraction(half_height_ - fabsf(across) + 0.5F);
        if (inside <= 0) return {};
        const float u = (along + half_width_) * scale_x_ - 0.5F;
        const float v = (across + half_height_) * scale_y_ - 0.5F;
        float sums[4] = {};
        float weights = 0;
        for (int row = static_cast<int>(floorf(v - reach_)) + 1; static_cast<float>(row) < v + reach_; ++row) {
            const float row_weight = weight_at(static_cast<float>(row) - v);
            if (row_weight == 0) continue;
            const Stamp::Texel* const line =
                texels_ + static_cast<size_t>(clamp_index(row, sheet_.height)) * sheet_.width;
            for (int column = static_cast<int>(floorf(u - reach_)) + 1; static_cast<float>(column) < u + reach_;
                 ++column) {
                const float weight = row_weight * weight_at(static_cast<float>(column) - u);
                const Stamp::Texel texel = line[clamp_index(column, sheet_.width)];
                for (int c = 0; c < 4; ++c) sums[c] += weight * static_cast<float>(texel.c[c]);
                weights += weight;
            }
        }
        if (sums[3] <= 0) return {};
        return {fraction(sums[0] / sums[3]), fraction(sums[1] / sums[3]), fraction(sums[2] / sums[3]),
                inside * fraction(sums[3] / (weights * full_scale<uint16_t>))};
    }

private:
    static WARPSHOP_HD float fraction(float value) { return held_within(value, 0, 1); }

    WARPSHOP_HD float weight_at(float distance) const { return catmull_rom(fabsf(distance) * (2 / reach_)); }

    Stamp::Sheet sheet_;
    const Stamp::Texel* texels_;
    /// In a whole and a small part, as a float would lose the small one far from the corner.
    float center_x_;
    float center_y_;
    float nudge_x_;
    float nudge_y_;
    float cosine_;
    float sine_;
    float half_width_;
    float half_height_;
    float scale_x_;
    float scale_y_;
    float reach_;
};

template <class Runner>
void run(Runner&& runner, const Job& job, const Placed& placed) {
    copy_under(runner, job);
    if (!placed.stamp) return;
    lay_over(runner, job, placed.bounds(), placed.stamp->info().colors, 800,
             StampLayer(placed, runner.share(placed.stamp->table())));
}

void put_on_plainly(const Job& job, const Placed& placed);
void put_on_cpu(const Job& job, const Placed& placed);
void put_on_gpu(const Job& job, const Placed& placed);

}  // namespace warpshop::filters::overlay
