#pragma once

#include "gpu/core/backend.h"
#include "gpu/filters/fusion/fusion.h"
#include "gpu/masks/blend.h"
#include "gpu/masks/paint.h"

namespace warpshop {

/// A Step here is a filter alone, with its variant named.
using Work = std::variant<Step, filters::fusion::Stages, masks::Painting, masks::Blending>;

/// The part of a pass's input that it reads, and of its output that it writes.
struct PassPart {
    Rect input;
    Rect output;
};

/// One sweep over a picture.
struct Pass {
    Work work;
    /// The pictures that it reads: 0 is the source, and N the output of the plan's Nth pass.
    std::vector<size_t> inputs;
    /// Of the first of them.
    ImageInfo input;
    ImageInfo output;
    /// The places in the stack of the steps that it works for.
    std::vector<size_t> steps;
    /// Nothing for the whole pictures.
    std::optional<PassPart> part = {};

    /// A filter's further input is its survey, which it reads whole.
    bool reads_a_part_of(size_t order) const { return part && (order == 0 || !std::holds_alternative<Step>(work)); }
    Rect place() const { return part ? part->output : Rect::of(output); }
};

/// A filter's id; several joined by `+`; or `convert`, `paint` or `blend`.
std::string pass_name(const Pass& pass);
/// The variant that ran if the pass ran on this processor: `fused` for point steps that share it.
std::string pass_variant(const Pass& pass, Processor processor);

/// Starts it, and adds one Timing to the backend.
void start_pass(const Pass& pass, Backend& backend, std::span<const ImageView> inputs, const ImageView& output,
                const std::stop_token& stop);

}  // namespace warpshop
