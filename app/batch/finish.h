#pragma once

#include <array>

#include "gpu/core/stack.h"

namespace warpshop {

/// It gives back the crispness that shrinking, or ink on paper, takes.
enum class Sharpening { none, screen, print };
inline constexpr std::array<std::string_view, 3> sharpening_names{"none", "screen", "print"};

/// A picture, a line of text or both, which lie whole within any result.
struct Watermark {
    enum class Place { bottom_right, bottom_left, top_right, top_left, center };
    static constexpr std::array<std::string_view, 5> place_names{"bottom-right", "bottom-left", "top-right", "top-left",
                                                                 "center"};

    Asset picture = {};
    std::string text = {};
    Place place = Place::bottom_right;
    /// Its greatest width, in percent of the result's longer side.
    int size = 20;
    int opacity = 70;
};

/// The steps that a result gets at its final size. `dpi` may be 0. Throws UsageError.
std::vector<Step> finishing_steps(Sharpening sharpening, int dpi, const Watermark& watermark, const ImageInfo& result);

/// It holds its problem, if the file is no picture.
Asset open_watermark(const std::string& path);

}  // namespace warpshop
