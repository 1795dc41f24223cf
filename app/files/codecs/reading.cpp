#include "app/files/codecs/reading.h"

#include <cmath>

#include "app/files/file_error.h"

namespace warpshop {
namespace {

constexpr double metres_an_inch = 0.0254;

}  // namespace

quint32 pixels_a_metre(double dpi) { return static_cast<quint32>(std::lround(std::min(dpi, 1e6) / metres_an_inch)); }

double dpi_of_pixels_a_metre(double pixels) {
    const double dpi = std::max(pixels, 0.0) * metres_an_inch;
    return std::abs(dpi - std::round(dpi)) < metres_an_inch ? std::round(dpi) : dpi;
}

void Reading::check_size(uint64_t width, uint64_t height) const {
    if (width == 0 || height == 0) throw Damaged("it has no width or no height");
    const std::string size = "it is " + std::to_string(width) + " x " + std::to_string(height) + " pixels, ";
    if (width > options.max_pixels / height) {
        throw Error(size + "more than the limit of " + std::to_string(options.max_pixels) + " pixels");
    }
    constexpr uint64_t longest_side = 10'000'000;
    if (std::max(width, height) > longest_side) {
        throw Error(size + "more than the limit of " + std::to_string(longest_side) + " a side");
    }
}

bool Reading::begin(const ImageInfo& stored) {
    check_size(stored.width, stored.height);
    check_stop();
    info = stored;
    if (wants_pixels) picture.image = Image(stored);
    return wants_pixels;
}

void Reading::check_stop() const {
    if (options.stop.stop_requested()) throw Cancelled();
}

void Reading::note_further_pages() {
    picture.notes += FileText::tr("The file has several pages or frames; only the first was opened.");
}

}  // namespace warpshop
