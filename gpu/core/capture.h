#pragma once

#include <optional>

#include "gpu/core/color_conversion.h"
#include "gpu/core/warp.h"

namespace warpshop {

/// How a sensor sees colours under one light, in the terms of the DNG specification.
struct Calibration {
    double kelvin = 6504;
    /// From XYZ to the colours of the model's reference camera.
    Matrix3 from_xyz = identity_matrix;
    /// From those to this camera's.
    Matrix3 to_own = identity_matrix;
    /// From the reference camera's balanced colours to XYZ under D50.
    std::optional<Matrix3> forward = {};
};

/// What a RAW file says of its samples, which are upright.
struct Sensor {
    static constexpr int pattern_side = 6;

    int width = 0;
    int height = 0;
    /// The part that the camera shows.
    Rect frame = {};
    /// 2 for Bayer's mosaic and 6 for X-Trans. 1 where each pixel has all its colours, or is gray.
    int period = 1;
    /// By rows: 0 is red, 1 green and 2 blue.
    std::array<std::array<uint8_t, pattern_side>, pattern_side> pattern = {};
    bool is_monochrome = false;
    /// As a fraction of full scale. Noise may reach below it.
    double black = 0;
    /// Where each colour saturates, as a fraction of the way from black to full scale.
    Triple saturation{1, 1, 1};
    /// The deviation of the square root of such a fraction.
    double noise = 0;
    /// The warmer light first.
    std::array<Calibration, 2> calibrations = {};
    /// The camera's colours of something gray, by the camera's judgement and by ours. The largest is 1.
    Triple shot_neutral{1, 1, 1};
    Triple automatic_neutral{1, 1, 1};
    /// From balanced values to a scene's light, in which 1 is white.
    double gain = 1;
};

/// A lens's faults. Distances are from the optical centre, in units of `unit`.
struct LensProfile {
    Point center;
    double unit = 1;
    /// For red, green and blue: from the corrected picture to the camera's.
    std::array<Bend, 3> bends = {};
    /// The light is multiplied by 2 to the power of a polynomial in the square of the distance in the camera's picture,
    /// from its first power on.
    std::array<double, 3> stops = {};
    /// The camera has chosen the scale, so the picture is enlarged only if a corner would be blank.
    bool keeps_scale = false;
};

/// From a scene's light to a display's: a matrix, one curve for each colour, and a matrix.
struct Look {
    static constexpr int degree = 15;
    /// The curve is a Bézier curve over x / (x + middle).
    static constexpr double middle = 0.35;

    Matrix3 before = identity_matrix;
    /// Its control points. They rise from 0, so the curve does too.
    std::array<double, degree + 1> curve = {};
    Matrix3 after = identity_matrix;
};

/// What a camera's file says of how its light becomes a picture. An HDR photograph has only a look.
struct Capture {
    std::optional<Sensor> sensor = {};
    /// Its centre is in fractions of the frame, and its unit a fraction of the frame's width.
    std::optional<LensProfile> lens = {};
    std::optional<Look> look = {};
    /// What brings the picture to a usual brightness where there is no curve.
    double plain_stops = 0;
};

}  // namespace warpshop
