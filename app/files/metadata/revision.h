#pragma once

namespace warpshop {

/// What metadata must say about the saved picture, which is always upright and has no thumbnail.
struct Revision {
    int width = 0;
    int height = 0;
    /// 0 leaves the resolution as it is.
    double x_dpi = 0;
    double y_dpi = 0;
    bool without_location = false;
    bool now_srgb = false;
};

}  // namespace warpshop
