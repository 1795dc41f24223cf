#pragma once

#include <stop_token>

#include "gpu/core/capture.h"
#include "gpu/core/image.h"

namespace warpshop {

/// What a RAW file leaves to be found from its pixels.
struct Unstated {
    /// Then the automatic one stands in.
    bool white = false;
    /// In stops, where the file states it.
    std::optional<double> baseline_exposure = {};
};

/// Completes the capture with the noise, the automatic white, the gain and the camera's look. The samples and the
/// preview are upright.
void study_raw(Capture& capture, const Image& samples, const std::optional<Image>& preview, const Unstated& unstated,
               const std::stop_token& stop);

}  // namespace warpshop
