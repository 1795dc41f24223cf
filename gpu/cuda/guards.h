#pragma once

#include "gpu/cuda/context.h"

/// Bands of a known pattern around a picture, and in the gaps after its rows, show where a kernel wrote astray.
namespace warpshop::cuda {

/// The bytes before and after a plane. They hold the rows that a block can overhang it by.
size_t guard_bytes(const sandbox::Plane& plane);

/// `bytes` is a multiple of 16.
void fill_words(Context& context, std::byte* data, size_t bytes, uint32_t word);
/// Only the pixels, with a pattern that is magenta in rgba8.
void poison_pixels(Context& context, std::byte* base, const sandbox::Plane& plane);

/// `count` is of bytes in the guards, and of words in the pixels. `first` counts bytes from the start of the band
/// before the plane.
struct Damage {
    unsigned long long count = 0;
    unsigned long long first = ~0ULL;
};

/// These two add to a Damage on the device.
void inspect_guards(Context& context, const std::byte* base, const sandbox::Plane& plane, uint32_t word,
                    Damage* damage);
void inspect_pixels(Context& context, const std::byte* base, const sandbox::Plane& plane, const ImageView& original,
                    Damage* damage);

}  // namespace warpshop::cuda
