#pragma once

#include <vector>

#include "gpu/core/rect.h"
#include "gpu/filters/remove/move.h"

/// What the host works out from the mask's outline: where to work, at which sizes, and on which patches.
namespace warpshop::filters::remove {

/// The mask is first looked at in tiles.
inline constexpr int tile_side = 8;

/// Rows with no gaps, in memory that someone else owns.
template <class T>
struct Plane {
    T* values = nullptr;
    int width = 0;
    int height = 0;

    WARPSHOP_HD T& at(int x, int y) const { return values[static_cast<size_t>(y) * width + x]; }
    WARPSHOP_HD bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
    size_t count() const { return static_cast<size_t>(width) * height; }
};

/// Which tiles or cells hold a pixel to fill.
struct Marks {
    std::vector<uint8_t> values;
    int width;
    int height;

    bool at(int x, int y) const { return values[static_cast<size_t>(y) * width + x] != 0; }
    Marks grown(int margin) const;
    Marks halved() const;
};

/// A part of the mask that lies apart from the rest, and so is filled from its own surroundings.
struct Island {
    Rect box;
    /// How many pixels its middle lies from the nearest that is kept.
    int depth;
};

/// Their boxes do not overlap. Many small ones are taken together.
std::vector<Island> islands_of(const Marks& tiles, const ImageInfo& picture);

/// One level of the image pyramid over an island's surroundings.
struct Storey {
    int width = 0;
    int height = 0;
    /// Those that hold a pixel to fill, row by row.
    std::vector<Place> cells = {};
    std::vector<Place> patches = {};
    /// For every patch, its place in `patches`, or -1 if it is clear.
    std::vector<int> numbers = {};
    Place patch_counts = {};
    /// The first pixel of a clear patch.
    Place refuge = {};
};

/// From full size to the smallest, each half as wide as the last. There are none if no patch is clear.
std::vector<Storey> storeys_of(Marks cells, const Rect& window, int depth);

}  // namespace warpshop::filters::remove
