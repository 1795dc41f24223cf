#include "gpu/core/selection.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/mask.h"

namespace warpshop {

bool operator==(const SharedSelection& one, const SharedSelection& other) {
    return one.content == other.content || (one.content && other.content && *one.content == *other.content);
}

std::optional<std::array<Point, 2>> Outline::bounds() const {
    Rect inside;
    for (int y = 0; y < outline_side; ++y) {
        const auto row = cells.begin() + ptrdiff_t{outline_side} * y;
        int left = 0;
        int right = outline_side;
        while (left < right && row[left] <= 0) ++left;
        while (left < right && row[right - 1] <= 0) --right;
        if (left < right) inside = inside.joined({left, y, right, y + 1});
    }
    if (inside.is_empty()) return std::nullopt;
    const Affine to_source = frame.inverse() * Affine::scale(1.0 / outline_side, 1.0 / outline_side);
    return std::array{to_source({1.0 * inside.left, 1.0 * inside.top}),
                      to_source({1.0 * inside.right, 1.0 * inside.bottom})};
}

void check_selection(const Selection& selection) {
    const auto& [points, without, box] = selection.prompts;
    if (points.empty() && without.empty() && !box && !selection.outline)
        throw UsageError(R"(it needs "points", "without" or "box")");
    if (points.size() + without.size() > max_prompt_points)
        throw UsageError("it holds at most " + std::to_string(max_prompt_points) + " points");
    const auto check_places = [](const std::string& key, const auto& places) {
        const auto is_on_source = [](Point at) { return at.x >= 0 && at.x <= 1 && at.y >= 0 && at.y <= 1; };
        if (!std::ranges::all_of(places, is_on_source))
            throw UsageError(key + " must be fractions of the width and the height, from 0 to 1");
    };
    check_places("points", points);
    check_places("without", without);
    if (box) check_places("box", *box);
    if (selection.choice < 0 || selection.choice > proposal_count) throw UsageError("choice must be 1, 2 or 3");
    if (!selection.outline) return;
    if (std::ssize(selection.outline->cells) != ptrdiff_t{outline_side} * outline_side)
        throw UsageError("its outline must have 256 by 256 cells");
    const Affine& frame = selection.outline->frame;
    const auto is_moderate = [](double value) { return std::abs(value) <= mask_reach; };
    if (!std::ranges::all_of(std::array{frame.xx, frame.xy, frame.dx, frame.yx, frame.yy, frame.dy}, is_moderate) ||
        frame.magnification() < 1 / mask_reach) {
        throw UsageError("its outline's frame shows no part of the picture");
    }
}

}  // namespace warpshop
