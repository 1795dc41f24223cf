#pragma once

#include "gpu/core/filter.h"
#include "gpu/filters/common/picking.h"

namespace warpshop::masks {

/// Makes a gray32f plane with an object's weights, from its coarse outline and the picture. A part of it needs the
/// ColorSurvey's table as its further input.
struct Fitting {
    SharedSelection selection;
    MaskSpace space;
    /// The plane covers the outline and a margin in full, whatever the picture holds, and needs no survey.
    bool solid = false;

    /// The picture's pixels from one sample of the survey to the next.
    int sample_step(const ImageInfo& picture) const;
    /// How far around a pixel it reads.
    int reach(const ImageInfo& picture) const;
    filters::Picking samples(const ImageInfo& picture) const;
    ImageInfo table(const ImageInfo& picture) const;

    friend bool operator==(const Fitting&, const Fitting&) = default;
};

/// Learns from a picture's samples which colours lie on each side of the outline.
struct ColorSurvey {
    Fitting fitting;
    ImageInfo picture;

    friend bool operator==(const ColorSurvey&, const ColorSurvey&) = default;
};

/// These throw UsageError for a selection with no outline.
void run_on_cpu(const Job& job, const Fitting& fitting);
void run_on_gpu(const Job& job, const Fitting& fitting);
void run_on_cpu(const Job& job, const ColorSurvey& survey);
void run_on_gpu(const Job& job, const ColorSurvey& survey);

}  // namespace warpshop::masks
