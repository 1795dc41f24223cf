#pragma once

#include "gpu/filters/grayscale/luma.h"

namespace warpshop::filters::threshold {

struct Cut {
    grayscale::LevelLuma luma;
    /// The lowest level that turns white.
    float level;
    float white;

    WARPSHOP_HD float operator()(float gray) const { return gray >= level ? white : 0; }
    WARPSHOP_HD float operator()(int channel, float red, float green, float blue) const {
        return (*this)(luma(channel, red, green, blue));
    }
};

Cut cut_of(const Step& step, const ImageInfo& input);
void run_tuned(const Job& job);

}  // namespace warpshop::filters::threshold
