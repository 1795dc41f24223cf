#pragma once

#include <libraw/libraw.h>

#include "app/files/raw/dng_tags.h"

/// What a RAW's tags say of its sensor.
namespace warpshop {

/// In the stored picture's active area. Throws Damaged.
Rect camera_frame(const LibRaw& raw, const DngTags& tags);
/// Sets the calibrations and the white as shot. False if the file states no such white. Throws Damaged.
bool read_colors(const LibRaw& raw, const DngTags& tags, Sensor& sensor);
/// For what LibRaw has developed itself.
Sensor processed_sensor(const ImageInfo& info);

/// From the stored picture, with the lens in its pixels, to the upright one, with the lens as a Capture has it.
Capture upright_capture(Sensor sensor, std::optional<LensProfile> lens, int orientation);

}  // namespace warpshop
