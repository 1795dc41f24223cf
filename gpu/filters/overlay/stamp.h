#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/core/image.h"
#include "gpu/core/look_up_table.h"
#include "gpu/core/pixel.h"
#include "gpu/core/step.h"

namespace warpshop::filters::overlay {

/// A picture that is put on others, with its mipmap. A Sheet is one mip level.
class Stamp {
public:
    /// The colours are multiplied by alpha.
    using Texel = Pixel<uint16_t, 4>;
    struct Sheet {
        size_t first;
        int width;
        int height;
    };

    explicit Stamp(const ImageView& picture);

    const ImageInfo& info() const { return info_; }
    /// The first has the picture's size. A pixel of each is the mean of four of the one before.
    const std::vector<Sheet>& sheets() const { return sheets_; }
    const Texel* texels() const { return texels_.data(); }
    /// The same, as a GPU keeps them.
    LookUpTable table() const;

private:
    ImageInfo info_;
    std::vector<Sheet> sheets_;
    std::vector<Texel> texels_;
    uint64_t serial_ = next_serial();
};

struct Lettering {
    std::string text;
    std::string font;
    /// The font's size.
    double pixels = 1;
    Color color = {};
    bool is_outlined = false;

    friend bool operator==(const Lettering&, const Lettering&) = default;
};

/// The codecs and fonts that the engine lacks. Each throws UsageError, and is safe on several threads at once.
struct Application {
    Image (*decode)(std::string_view file) = nullptr;
    /// The width and the height of what `write` gives.
    Point (*measure)(const Lettering&) = nullptr;
    std::shared_ptr<const Stamp> (*write)(const Lettering&) = nullptr;
};

/// Before any other thread starts.
void install_application(const Application& application);
/// Throws UsageError if there is none.
const Application& application();

}  // namespace warpshop::filters::overlay
