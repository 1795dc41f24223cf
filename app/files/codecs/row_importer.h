#pragma once

#include "app/files/codecs/reading.h"
#include "app/files/profile.h"

namespace warpshop {

/// Interleaved samples as a decoder gives them: the colours, then perhaps alpha, then any that are ignored.
struct StoredLayout {
    ColorModel model = ColorModel::rgb;
    /// Of the picture. Lab comes as floats whatever this is, its alpha from 0 to 1.
    Depth depth = Depth::u8;
    int channels = 3;
    ExtraSample extra = ExtraSample::alpha;

    int colors() const { return model == ColorModel::gray ? 1 : model == ColorModel::cmyk ? 4 : 3; }
    bool has_alpha() const { return channels > colors() && extra != ExtraSample::other; }
    ImageInfo picture_info(int width, int height) const;
};

/// Turns a decoder's rows into a picture's: gray or RGBA with straight alpha.
class RowImporter {
public:
    /// CMYK and Lab become sRGB, which takes the picture's profile away. Records that, and ignored samples.
    RowImporter(const StoredLayout& layout, Reading& reading);

    void store(int y, const void* row) const;

private:
    StoredLayout layout_;
    ImageView pixels_;
    ColorTransform to_srgb_;
};

}  // namespace warpshop
