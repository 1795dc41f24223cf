#include "gpu/filters/overlay/stamp.h"

#include <algorithm>
#include <span>

#include "gpu/core/error.h"
#include "gpu/core/pixel_difference.h"

namespace warpshop::filters::overlay {
namespace {

Application& installed() {
    static Application lent;
    return lent;
}

Stamp::Texel texel_at(const ImageView& picture, int x, int y) {
    const Levels levels = read_levels(picture, x, y);
    const auto fraction = [&](int c) {
        return levels.c[c] > 0 ? std::min(levels.c[c] / picture.info.full_scale(), 1.F) : 0;
    };
    const float alpha = full_scale<uint16_t> * (picture.info.has_alpha ? fraction(3) : 1);
    return {{to_sample<uint16_t>(fraction(0) * alpha), to_sample<uint16_t>(fraction(1) * alpha),
             to_sample<uint16_t>(fraction(2) * alpha), to_sample<uint16_t>(alpha)}};
}

/// The last column or row of an odd size counts twice.
Stamp::Texel mean_of_four(const Stamp::Texel* texels, const Stamp::Sheet& sheet, int x, int y) {
    const Stamp::Texel* const upper = texels + sheet.first + static_cast<size_t>(y) * sheet.width;
    const Stamp::Texel* const lower = y + 1 < sheet.height ? upper + sheet.width : upper;
    const int right = std::min(x + 1, sheet.width - 1);
    Stamp::Texel mean{};
    for (int c = 0; c < 4; ++c)
        mean.c[c] =
            static_cast<uint16_t>((upper[x].c[c] + upper[right].c[c] + lower[x].c[c] + lower[right].c[c] + 2) / 4);
    return mean;
}

}  // namespace

Stamp::Stamp(const ImageView& picture) : info_(picture.info), sheets_{{0, info_.width, info_.height}} {
    for (Sheet last = sheets_.back(); last.width > 1 || last.height > 1; last = sheets_.back()) {
        sheets_.push_back({last.first + static_cast<size_t>(last.width) * last.height, divide_up(last.width, 2),
                           divide_up(last.height, 2)});
    }
    texels_.reserve(sheets_.back().first + 1);
    for (int y = 0; y < info_.height; ++y) {
        for (int x = 0; x < info_.width; ++x) texels_.push_back(texel_at(picture, x, y));
    }
    for (const Sheet& larger : std::span(sheets_).first(sheets_.size() - 1)) {
        for (int y = 0; y < larger.height; y += 2) {
            for (int x = 0; x < larger.width; x += 2) texels_.push_back(mean_of_four(texels_.data(), larger, x, y));
        }
    }
}

LookUpTable Stamp::table() const {
    return {reinterpret_cast<const float*>(texels_.data()), texels_.size() * (sizeof(Texel) / sizeof(float)), serial_};
}

void install_application(const Application& application) { installed() = application; }

const Application& application() {
    if (installed().decode == nullptr) throw UsageError("it needs the Warpshop application, for its codecs and fonts");
    return installed();
}

}  // namespace warpshop::filters::overlay
