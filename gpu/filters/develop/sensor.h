#pragma once

#include "gpu/core/capture.h"
#include "gpu/filters/common/portable.h"

// Between the sensor and the matrix, colours are balanced as they were shot, and held as square roots. Noise is then
// about as strong at any brightness, and differences of colours change little across an edge.

namespace warpshop::filters::develop {

/// How far a pixel's colours depend on the sites around it.
inline constexpr int margin = 20;

/// Added to a balanced colour before the root is taken, so that noise below black is kept.
inline float lift_of(const Sensor& sensor) {
    return static_cast<float>(std::max(0.001, 36 * sensor.noise * sensor.noise));
}

/// A Sensor as one input shows it. At a level below 1, that has been binned and is no mosaic.
struct Sites {
    int width;
    int height;
    int period;
    uint8_t pattern[Sensor::pattern_side][Sensor::pattern_side];
    /// In levels.
    float black;
    /// From levels above black to balanced colours, and where those saturate.
    float factors[3];
    float limits[3];
    float lift;

    /// Beyond the picture, the nearest site of the same colour stands in.
    WARPSHOP_HD int inside(int index, int size) const {
        if (index < 0) index += (period - 1 - index) / period * period;
        if (index >= size) index -= (index - size + period) / period * period;
        return index < 0 ? 0 : index;
    }

    /// Of a place that lies no farther outside than a few margins.
    WARPSHOP_HD int color_at(int x, int y) const {
        constexpr int side = Sensor::pattern_side;
        return pattern[(y + side * margin) % side][(x + side * margin) % side];
    }

    template <class Real>
    WARPSHOP_HD Real root_of(const Real& balanced, const Real& limit) const {
        return square_root(at_least(smaller_of(balanced, limit) + lift, 0));
    }
};

Sites sites_of(const Sensor& sensor, const ImageInfo& input);
/// The part of its input that a step of `develop` shows.
Rect frame_of(const Step& step, const ImageInfo& input);
/// How much of green's finest detail is added to each colour.
float sharpening_of(const Step& step, const ImageInfo& input);
/// Whether the input is the sensor's own, and not that of a level.
bool is_full_size(const Sensor& sensor, const ImageInfo& input);

/// The deviation of the root of a sample, in the smoother parts of the picture.
double measure_noise(const Sensor& sensor, const ImageView& samples);

}  // namespace warpshop::filters::develop
