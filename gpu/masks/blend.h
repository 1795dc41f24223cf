#pragma once

#include "gpu/filters/fusion/stages.h"

namespace warpshop::masks {

/// Mixes a filter's result into its input. The job's other inputs are a painted plane for each brush, in order, and
/// last that result.
struct Blending {
    /// Without its strokes, which the planes stand for.
    Mask mask;
    MaskSpace space;
    double opacity = 1;
    BlendMode mode = BlendMode::normal;
    /// What shapes by tone or colour take the input for. Their own numbers are sRGB's.
    Colors colors = {};
    /// The output is the mask itself, in gray8, and no result is read.
    bool weights_only = false;
    /// Point steps that share the pass: those that finish the filter's result, and those that follow the mixing.
    filters::fusion::Stages before = {};
    filters::fusion::Stages after = {};

    friend bool operator==(const Blending&, const Blending&) = default;
};

void run_on_cpu(const Job& job, const Blending& blending);
void run_on_gpu(const Job& job, const Blending& blending);

}  // namespace warpshop::masks
