#pragma once

#include <limits>

#include "gpu/core/filter.h"

namespace warpshop {

struct Difference {
    /// In levels of the deeper picture; floats as they are.
    double max_difference = 0;
    size_t differing_pixels = 0;
    /// Infinite for identical pictures.
    double psnr_db = std::numeric_limits<double>::infinity();
};

/// Of the stored values of two host pictures. Gray counts as opaque RGB, and depths are scaled to the deeper one.
/// Throws Error if the sizes differ.
Difference difference(const ImageView& first, const ImageView& second);

struct DifferenceSums;

/// The figures for two pictures whose pixels have been summed up, here or on a device.
Difference summarize(const DifferenceSums& sums, const ImageInfo& first, const ImageInfo& second);

struct Agreement {
    /// The worst pixel and both its values, or nothing if all are within the tolerance.
    std::string problem;
    /// As the tolerance measures it, over the pixels that are not exempt.
    double max_difference = 0;
    /// How many pixels are beyond the tolerance, and the first of them in reading order.
    size_t wrong_pixels = 0;
    int first_x = 0;
    int first_y = 0;

    bool ok() const { return problem.empty(); }
};

/// Holds a host picture to the expected one. Zero levels on integers means the same bytes, hidden colour included.
Agreement check_tolerance(const ImageView& result, const ImageView& expected, const Tolerance& tolerance);

}  // namespace warpshop
