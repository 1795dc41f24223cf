#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "gpu/core/affine.h"

namespace warpshop {

enum class CompareMode { off, side_by_side, wipe, difference };

/// The gray around the picture.
inline constexpr uint8_t backdrop_level = 0x18;

/// Stored values, as fractions of full scale.
struct ValueRange {
    float low = 0;
    float high = 1;

    WARPSHOP_HD bool is_whole() const { return low == 0 && high == 1; }

    friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

/// What part of the picture the screen shows. Lengths are in device pixels.
struct View {
    int width = 0;
    int height = 0;
    /// Replaces zoom and centre so that the whole picture shows, at 100% or less.
    bool fit = true;
    /// Device pixels for each pixel of the picture.
    double zoom = 1;
    /// The point in the middle of a pane, as fractions of the picture.
    double center_x = 0.5;
    double center_y = 0.5;
    CompareMode compare = CompareMode::off;
    /// As a fraction of the width.
    double wipe = 0.5;
    /// With 0, the renderer chooses the one that makes the largest difference white.
    float difference_gain = 16;
    int checker_size = 8;
    /// What is shown from black to white. `high` lies above `low`.
    ValueRange range = {};
    /// The same for the left side, where that is the original.
    std::optional<ValueRange> left_range = {};
    /// The renderer replaces `range` by that of the bulk of the values.
    bool has_automatic_range = false;
    /// Paints what reaches the range's high end red, and its low end blue.
    bool marks_clipping = false;

    friend bool operator==(const View&, const View&) = default;
};

/// Side by side there are two panes, 0 and 1; otherwise both are the whole view.
int pane_width(const View& view);
int pane_left(const View& view, int pane);
/// The first column that shows the right side.
int split_column(const View& view);
/// The view with `fit` worked out for a picture of this size.
View resolve_fit(View view, int picture_width, int picture_height);

/// The whole device pixels that a picture covers, at least one each way; so 100% is one to one.
struct Placement {
    int64_t left = 0;
    int64_t top = 0;
    int64_t width = 1;
    int64_t height = 1;

    friend bool operator==(const Placement&, const Placement&) = default;
};

/// The view's `fit` must have been worked out.
Placement place_picture(const View& view, const ImageInfo& picture, int pane);
/// Between device pixels and the pixels of a placed picture.
Point screen_to_picture(Point screen, const Placement& placement, const ImageInfo& picture);
Point picture_to_screen(Point point, const Placement& placement, const ImageInfo& picture);

/// Of the pixels that are not fully transparent. Gray fills all three channels alike.
struct Histogram {
    static constexpr int bins = 256;
    std::array<std::array<uint32_t, bins>, 3> counts = {};
    /// Pixels with a channel at or beyond the low end of its range, and the high end.
    uint32_t clipped_low = 0;
    uint32_t clipped_high = 0;

    friend bool operator==(const Histogram&, const Histogram&) = default;
};

/// Of the finite colour samples of those pixels, in levels.
struct Extent {
    float least = INFINITY;
    float most = -INFINITY;
    double sum = 0;
    unsigned long long count = 0;

    WARPSHOP_HD void add(const Extent& more) {
        least = more.least < least ? more.least : least;
        most = more.most > most ? more.most : most;
        sum += more.sum;
        count += more.count;
    }
    double mean() const { return sum / static_cast<double>(count); }
};

}  // namespace warpshop
