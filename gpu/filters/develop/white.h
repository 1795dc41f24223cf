#pragma once

#include "gpu/core/capture.h"
#include "gpu/core/step.h"

/// White balance and a camera's colours, as chapter 6 of the DNG specification has them.
namespace warpshop::filters::develop {

inline constexpr double lowest_kelvin = 1500;
inline constexpr double highest_kelvin = 25000;
inline constexpr double strongest_tint = 150;

inline constexpr Matrix3 srgb_to_xyz{
    {{0.4123908, 0.3575843, 0.1804808}, {0.2126390, 0.7151687, 0.0721923}, {0.0193308, 0.1191948, 0.9505322}}};
/// A developed picture has Rec. 2020's primaries.
inline constexpr Matrix3 srgb_to_wide{
    {{0.627404, 0.329283, 0.043313}, {0.069097, 0.919541, 0.011362}, {0.016391, 0.088013, 0.895596}}};

/// The colour of a light. A tint of 3 lies 0.001 towards green from a black body's, in CIE 1960's u and v.
struct White {
    double kelvin;
    double tint;
};

/// The camera's colours of something gray in that light.
Triple neutral_of(const Sensor& sensor, White white);
Triple neutral_of_xy(const Sensor& sensor, Point xy);
White white_of(const Sensor& sensor, const Triple& neutral);
/// The largest becomes 1.
Triple normalised(Triple neutral);

/// From the camera's colours, divided by the neutral, to light in Rec. 2020.
Matrix3 balanced_to_light(const Sensor& sensor, const Triple& neutral);
/// For a camera of which only the matrix from its balanced colours in daylight to sRGB is known.
Calibration daylight_calibration(const Matrix3& to_srgb, const Triple& daylight_neutral);

// These take a step of `develop` that has a sensor.

Triple neutral_of(const Step& step);
/// The same step, with its white in numbers.
Step with_white_stated(Step step);
/// The step under which what now has this light would be gray.
Step with_gray_at(Step step, const Triple& light);

}  // namespace warpshop::filters::develop
