#pragma once

#include <libraw/libraw.h>

#include "app/files/raw/opcodes.h"
#include "gpu/core/image.h"

/// From what LibRaw has unpacked to the samples that `develop` takes, as the file stores them.
namespace warpshop {

/// The size and the mosaic of the active area. Nothing for a sensor that only LibRaw can develop.
std::optional<Sensor> sensor_layout(LibRaw& raw);
ImageInfo info_of_samples(LibRaw& raw, const Sensor& sensor);

/// Evens out black and white and applies the opcodes. Sets the sensor's black and saturation. Throws Damaged.
void copy_samples(const LibRaw& raw, const DngTags& tags, const Opcodes& opcodes, Sensor& sensor,
                  const ImageView& samples);

/// For the other sensors, after LibRaw's own processing: linear floats in Rec. 2020. Throws Damaged.
void copy_processed(const LibRaw& raw, const ImageView& samples);

}  // namespace warpshop
