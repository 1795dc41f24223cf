#pragma once

#include <chrono>
#include <optional>

#include "gpu/core/image.h"
#include "gpu/core/stack.h"
#include "gpu/present/color_table.h"
#include "gpu/present/view.h"

namespace warpshop {

/// The original, or the whole stack with the compared step's variant swapped.
struct CompareSide {
    bool original = false;
    /// Empty keeps the step's own.
    std::string variant = {};

    friend bool operator==(const CompareSide&, const CompareSide&) = default;
};

struct Comparison {
    /// An index into the steps.
    size_t step = 0;
    CompareSide left = {.original = true};
    CompareSide right = {};

    friend bool operator==(const Comparison&, const Comparison&) = default;
};

/// All that decides a frame's pixels.
struct Scene {
    /// Null for an empty canvas.
    std::shared_ptr<const Image> source;
    Stack stack = {};
    /// Null shows the stored values.
    std::shared_ptr<const ColorTable> colors = {};
    View view = {};
    /// Used unless the view's compare mode is off.
    Comparison comparison = {};
    bool show_original = false;
    /// The step whose mask shows as a red tint, unless sides are compared or the original is shown.
    std::optional<size_t> tinted_step = {};

    friend bool operator==(const Scene&, const Scene&) = default;
};

/// The original is cropped, turned and resized like the result, so that the two line up.
bool is_original(const Scene& scene, int side);

/// The steps behind the left (0) or the right (1) side. Without a comparison both are the picture shown.
Stack side_stack(const Scene& scene, int side);
/// Their sizes and formats. Throws UsageError.
std::array<ImageInfo, 2> side_infos(const Scene& scene, uint64_t max_pixels = any_pixels);
/// The view, with `fit` worked out so that both sides show whole.
View resolve_fit(const View& view, const std::array<ImageInfo, 2>& sides);
/// The side that shows in a column of device pixels.
int side_at(const View& view, double column);

struct RenderRequest {
    Scene scene;
    /// The device pixel under the pointer.
    std::optional<Point> pointer = {};
    uint64_t generation = 0;
    std::chrono::steady_clock::time_point input_time = {};
};

}  // namespace warpshop
