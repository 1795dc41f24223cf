#pragma once

#include "gpu/core/backend.h"
#include "gpu/filters/common/picking.h"
#include "gpu/filters/fusion/stages.h"
#include "gpu/masks/blend.h"
#include "gpu/masks/fitting.h"
#include "gpu/masks/matting.h"
#include "gpu/masks/paint.h"

namespace warpshop {

/// A Step here is a filter alone, with its variant named.
using Work = std::variant<Step, filters::fusion::Stages, masks::Painting, masks::Matting, masks::Fitting,
                          masks::ColorSurvey, masks::Blending, filters::Picking>;

/// One sweep over a picture.
struct Pass {
    Work work;
    /// The pictures that it reads: 0 is the source, and N the output of the plan's Nth pass.
    std::vector<size_t> inputs;
    /// Of the first of them.
    ImageInfo input;
    ImageInfo output;
    /// The places in the stack of the steps that it works for. None for a survey, or for shrinking to a level.
    std::vector<size_t> steps;
    /// It can make a part of its picture.
    bool is_divisible = true;
    /// The picture that a part reads whole, as its further input; or 0.
    size_t survey = 0;
};

/// Of a divisible pass.
Part part_of(const Pass& pass, const Rect& wanted);

/// A filter's id, or a word such as `convert`, `paint` or `blend`; several are joined by `+`.
std::string pass_name(const Pass& pass);
/// The variant that ran if the pass ran on this processor: `fused` for point steps that share it.
std::string pass_variant(const Pass& pass, Processor processor);

/// Starts it, whole if there is no part, and adds one Timing to the backend.
void start_pass(const Pass& pass, const std::optional<Part>& part, Backend& backend, std::span<const ImageView> inputs,
                const ImageView& output, const std::stop_token& stop);

}  // namespace warpshop
