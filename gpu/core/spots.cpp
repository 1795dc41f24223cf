#include "gpu/core/spots.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/core/value.h"

namespace warpshop {
namespace {

Spot parse_spot(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view piece : split_text(text, '/')) numbers.push_back(read_number(piece).value_or(NAN));
    const auto is_in_reach = [](double number) { return std::abs(number) <= mask_reach; };
    if ((numbers.size() != 3 && numbers.size() != 5) || !std::ranges::all_of(numbers, is_in_reach) || numbers[2] <= 0) {
        throw UsageError(
            "a spot is X/Y/R or X/Y/R/FROM_X/FROM_Y, in fractions of the picture and with R above 0, not " +
            in_quotes(text));
    }
    Spot spot{{numbers[0], numbers[1]}, numbers[2]};
    if (numbers.size() == 5) spot.from = {numbers[3], numbers[4]};
    return spot;
}

}  // namespace

std::vector<Spot> parse_spots(std::string_view text) {
    std::vector<Spot> spots;
    for (const std::string_view piece : split_text(text, ' ')) {
        if (!trimmed(piece).empty()) spots.push_back(parse_spot(trimmed(piece)));
    }
    if (spots.size() > most_spots) {
        throw UsageError("a step takes at most " + std::to_string(most_spots) + " spots; put the rest in another");
    }
    return spots;
}

std::vector<Spot> spots_on(const ImageInfo& picture, const MaskSpace& space, const std::vector<Spot>& spots) {
    const auto moved = [&](Point fractions) {
        const Point place = space.from_picture.back(space.from_fractions(fractions));
        return Point{std::clamp(place.x / picture.width, -mask_reach, mask_reach),
                     std::clamp(place.y / picture.height, -mask_reach, mask_reach)};
    };
    std::vector<Spot> placed;
    for (const Spot& spot : spots) {
        const Point center = moved(spot.center);
        if (std::max(std::abs(center.x), std::abs(center.y)) == mask_reach) continue;
        const double stretch = 1 / (space.around(space.from_fractions(spot.center)).magnification() *
                                    std::max(picture.width, picture.height));
        placed.push_back({center, std::clamp(spot.radius * stretch, least_mask_length, mask_reach)});
        if (spot.from) placed.back().from = moved(*spot.from);
    }
    return placed;
}

}  // namespace warpshop
