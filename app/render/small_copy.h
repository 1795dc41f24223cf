#pragma once

#include <stop_token>

#include "gpu/core/image.h"
#include "gpu/core/stack.h"
#include "gpu/engine/plan.h"
#include "gpu/present/view.h"

namespace warpshop {

/// A small copy of a source, on which a stack does about what it does to the whole. It runs on the CPU, on any thread.
class SmallCopy {
public:
    /// `picked` keeps the values that the source holds, for statistics; `averaged` looks better.
    enum class Pixels { picked, averaged };

    SmallCopy(const Image& source, double most_pixels, Pixels pixels, const std::stop_token& stop = {});

    const Image& image() const { return image_; }
    /// Throws UsageError or Cancelled.
    Image result(const Stack& stack, const std::stop_token& stop = {}) const;

private:
    double factor_;
    Image image_;
};

ImageInfo scaled(const ImageInfo& source, double factor);
Image shrunken(const Image& source, double factor, SmallCopy::Pixels pixels, const std::stop_token& stop);
/// For the CPU, and a copy that is `factor` times as large as the source. Throws UsageError.
Plan plan_at_scale(Stack stack, const ImageInfo& copy, double factor);

/// How the values of a step's input are spread.
struct Survey {
    /// Over 0 to 1.
    Histogram whole = {};
    /// What a slider for a level should cover: 0 to 1, unless the values leave that or use little of it.
    ValueRange span = {};
    Histogram over_span = {};
    /// Without the darkest and the brightest thousandth of the samples.
    ValueRange bulk = {};
};

Survey survey_of(const ImageView& picture);

}  // namespace warpshop
