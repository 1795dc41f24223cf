#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/core/mask.h"

namespace warpshop {

/// A round place to retouch, in the coordinates of masks.
struct Spot {
    Point center;
    double radius = 0;
    /// Where to borrow from; nothing leaves the choice to the filter.
    std::optional<Point> from = {};

    friend bool operator==(const Spot&, const Spot&) = default;
};
using Spots = std::vector<Spot>;

/// So many fit the parameters of a user's kernel.
inline constexpr size_t most_spots = 100;

/// Reads `X/Y/R X/Y/R/FROM_X/FROM_Y`. Throws UsageError.
std::vector<Spot> parse_spots(std::string_view text);

/// The same spots as if this picture, which lies so on its source, were the source. Those far outside are left out.
std::vector<Spot> spots_on(const ImageInfo& picture, const MaskSpace& space, const std::vector<Spot>& spots);

}  // namespace warpshop
