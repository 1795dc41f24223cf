#include "gpu/filters/remove/layout.h"

#include <optional>
#include <utility>

#include "gpu/core/pixel.h"

namespace warpshop::filters::remove {
namespace {

template <class Visit>
void for_each_mark(const Marks& marks, const Visit& visit) {
    for (int y = 0; y < marks.height; ++y) {
        for (int x = 0; x < marks.width; ++x) {
            if (marks.at(x, y)) visit(x, y);
        }
    }
}

Marks no_marks(int width, int height) {
    return {std::vector<uint8_t>(static_cast<size_t>(width) * height), width, height};
}

/// In tiles. Boxes that come within `gap` of each other are one.
std::vector<Rect> boxes_of(const Marks& tiles) {
    constexpr size_t most_islands = 32;
    std::vector<Rect> boxes;
    int gap = 2;
    const auto add = [&](Rect box) {
        for (size_t index = boxes.size(); index-- > 0;) {
            if (!boxes[index].meets(box.grown(gap))) continue;
            box = box.joined(boxes[index]);
            boxes.erase(boxes.begin() + static_cast<ptrdiff_t>(index));
            index = boxes.size();
        }
        boxes.push_back(box);
    };
    for_each_mark(tiles, [&](int x, int y) {
        add({x, y, x + 1, y + 1});
        while (boxes.size() > most_islands) {
            gap *= 2;
            for (const Rect& box : std::exchange(boxes, {})) add(box);
        }
    });
    return boxes;
}

/// Half the side of the largest marked square. One at the picture's edge has kept pixels on fewer sides, and counts
/// more.
int depth_in(const Marks& tiles, const Rect& box) {
    std::vector<int> above(box.width() + 1);
    std::vector<int> sides(box.width() + 1);
    int deepest = 0;
    for (int y = box.top; y < box.bottom; ++y) {
        for (int x = box.left, column = 1; x < box.right; ++x, ++column) {
            const int side = tiles.at(x, y) ? 1 + std::min({above[column - 1], above[column], sides[column - 1]}) : 0;
            const bool is_at_edge = x + 1 == side || y + 1 == side || x + 1 == tiles.width || y + 1 == tiles.height;
            deepest = std::max(deepest, side * tile_side * (is_at_edge ? 3 : 2) / 4);
            sides[column] = side;
        }
        std::swap(above, sides);
    }
    return deepest;
}

std::optional<Storey> storey_of(const Marks& cells, int width, int height) {
    if (std::min(width, height) < patch_side) return std::nullopt;
    Storey storey{.width = width, .height = height, .patch_counts = {cells.width - 1, cells.height - 1}};
    const auto [across, down] = storey.patch_counts;
    for_each_mark(cells, [&](int x, int y) { storey.cells.push_back({x, y}); });
    for (int y = 0; y < down; ++y) {
        for (int x = 0; x < across; ++x) {
            const bool is_marked = cells.at(x, y) || cells.at(x + 1, y) || cells.at(x, y + 1) || cells.at(x + 1, y + 1);
            storey.numbers.push_back(is_marked ? static_cast<int>(storey.patches.size()) : -1);
            if (is_marked) storey.patches.push_back({x, y});
        }
    }
    for (int y = 0; y * cell_side + patch_side <= height; ++y) {
        for (int x = 0; x * cell_side + patch_side <= width; ++x) {
            storey.refuge = {x * cell_side, y * cell_side};
            if (storey.numbers[static_cast<size_t>(y) * across + x] < 0) return storey;
        }
    }
    return std::nullopt;
}

}  // namespace

Marks Marks::grown(int margin) const {
    Marks more = no_marks(width, height);
    for_each_mark(*this, [&](int x, int y) {
        const Rect square = Rect{x, y, x + 1, y + 1}.grown(margin).within({width, height});
        for (int row = square.top; row < square.bottom; ++row)
            std::fill_n(&more.values[static_cast<size_t>(row) * width + square.left], square.width(), 1);
    });
    return more;
}

Marks Marks::halved() const {
    Marks half = no_marks(divide_up(width, 2), divide_up(height, 2));
    for_each_mark(*this, [&](int x, int y) { half.values[static_cast<size_t>(y / 2) * half.width + x / 2] = 1; });
    return half;
}

std::vector<Island> islands_of(const Marks& tiles, const ImageInfo& picture) {
    std::vector<Island> islands;
    for (const Rect& box : boxes_of(tiles))
        islands.push_back({box.mapped(Affine::scale(tile_side, tile_side)).within(picture), depth_in(tiles, box)});
    return islands;
}

std::vector<Storey> storeys_of(Marks cells, const Rect& window, int depth) {
    // Small enough for a wide search, yet large enough to show a pattern. Only a speck stays at full size, whose texels
    // know little of their texture.
    constexpr int deepest_speck = 16;
    constexpr int deepest_at_the_top = 40;
    std::vector<Storey> storeys;
    for (int scale = 1;; scale *= 2, cells = cells.halved()) {
        auto storey = storey_of(cells, divide_up(window.width(), scale), divide_up(window.height(), scale));
        if (storey) storeys.push_back(std::move(*storey));
        if (!storey || depth <= (scale == 1 ? deepest_speck : deepest_at_the_top * scale)) return storeys;
    }
}

}  // namespace warpshop::filters::remove
