#pragma once

#include <span>

#include "gpu/core/filter.h"

namespace warpshop {

/// `file` rounds to the picture's depth after each step; `full` works in floats and rounds once, at the end.
enum class Precision { file, full };

/// Reads `file` or `full`. Throws UsageError.
Precision parse_precision(std::string_view text);

/// All that is done to a picture.
struct Stack {
    std::vector<Step> steps = {};
    Precision precision = Precision::file;
    /// The plan ends by converting to sRGB in 8 bits, which the file would get anyway. It is no edit, and is never
    /// stored.
    bool ends_in_srgb = false;

    friend bool operator==(const Stack&, const Stack&) = default;
};

/// Before the first step that is switched on and needs a display's values, or else last.
ptrdiff_t place_for_look(std::span<const Step> steps);
/// Without the steps that a camera's file would be given just as they are.
Stack without_given(Stack stack);
/// Only the edits that decide the result, and the precision if there are any. A camera's file needs it `completed`
/// again.
Stack in_effect(Stack stack);
/// The steps of both, at the higher of their precisions.
Stack joined(Stack first, const Stack& second);

inline constexpr size_t max_steps = 1000;
/// In all of a stack's masks. An hour of painting without a pause, on a tablet, makes about 700,000 points.
inline constexpr size_t max_strokes = 100'000;
inline constexpr size_t max_stroke_points = 2'000'000;

/// Throws UsageError beyond these limits.
void check_limits(std::span<const Step> steps);

/// The size and format after the enabled steps, in either precision. Throws UsageError, also if any step's result
/// passes `max_pixels`.
ImageInfo output_info(std::span<const Step> steps, const ImageInfo& source, uint64_t max_pixels = any_pixels);
/// From a place in the result of the enabled steps to the place in the source that it shows. Throws UsageError.
Warp to_source(std::span<const Step> steps, const ImageInfo& source);

}  // namespace warpshop
