#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::develop {

// The step's own pass, which demosaics. Its `parts` add the rest.
void run_reference(const Job& job);
void run_cpu(const Job& job);
void run_tuned(const Job& job);
void run_bilinear(const Job& job);

/// The last part: from the roots of the camera's colours to the picture.
Step balancing(const Step& develop);

/// Shrinks a mosaic to a picture of the camera's colours, which `develop` takes in its place.
Step binning(const CaptureOfStep& capture, int width, int height);
void bin_on_gpu(const Job& job);

}  // namespace warpshop::filters::develop
