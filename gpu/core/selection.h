#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/core/affine.h"

namespace warpshop {

inline constexpr int outline_side = 256;
inline constexpr int proposal_count = 3;
inline constexpr size_t max_prompt_points = 64;

/// What the user has said of an object.
struct Prompts {
    std::vector<Point> points = {};
    std::vector<Point> without = {};
    /// Opposite corners.
    std::optional<std::array<Point, 2>> box = {};

    friend bool operator==(const Prompts&, const Prompts&) = default;
};

/// The model's coarse mask. A plan fits its edge to the picture.
struct Outline {
    /// A cell of this value, or of its negative, is beyond doubt.
    static constexpr int sure = 32;
    static constexpr float levels_of_a_logit = 8;

    /// From fractions of the source to fractions of what the model saw. A camera's frame is a turned part of its
    /// sensor.
    Affine frame = {};
    /// By rows, `outline_side` each way; above 0 inside the object.
    std::vector<int8_t> cells = {};

    /// The corners of the upright box around the object, in fractions of the source; nothing if no cell is inside.
    std::optional<std::array<Point, 2>> bounds() const;
    friend bool operator==(const Outline&, const Outline&) = default;
};

struct Selection {
    /// In fractions of the source's width and height.
    Prompts prompts = {};
    /// Which of the model's masks, from 1 for the smallest; 0 for the one that it trusts most.
    int choice = 0;
    /// Nothing until the model has been asked.
    std::optional<Outline> outline = {};

    friend bool operator==(const Selection&, const Selection&) = default;
};

/// Throws UsageError, naming the key and the cause.
void check_selection(const Selection& selection);

}  // namespace warpshop
