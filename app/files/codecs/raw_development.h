#pragma once

#include <array>
#include <optional>

#include "gpu/core/image.h"

/// From a sensor's demosaiced, white-balanced values to the picture that a RAW file opens as.
namespace warpshop {

struct SensorPicture {
    /// Four samples a pixel, of which `colors` are used.
    const uint16_t* samples;
    int colors;
    /// The value at which the first colour saturates.
    float white;
    /// By rows, from the camera's colours to linear sRGB.
    std::array<std::array<float, 4>, 3> to_srgb;
};

/// Fills a float picture with Rec. 2020 colours on the sRGB curve, and clips nothing. One gain makes it as bright as
/// the camera's preview, which is in sRGB; with none, it puts the brightest hundredth at white.
void develop(const SensorPicture& sensor, const std::optional<Image>& preview, const ImageView& picture);

}  // namespace warpshop
