#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::crop {

struct Rectangle {
    int x;
    int y;
    int width;
    int height;
};

/// Clipped to the picture. Throws UsageError if nothing is left.
Rectangle rectangle_of(const Step& step, const ImageInfo& input);

void run_tuned(const Job& job);

}  // namespace warpshop::filters::crop
