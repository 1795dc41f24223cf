#include "app/files/codecs/reading.h"

#include <sys/mman.h>

#include <cmath>

#include "app/files/file_error.h"

namespace warpshop {
namespace {

constexpr double metres_an_inch = 0.0254;

}  // namespace

void require_memory(size_t bytes) {
    void* const room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) throw std::bad_alloc();
    munmap(room, bytes);
}

quint32 pixels_a_metre(double dpi) {
    return static_cast<quint32>(std::lround(std::min(dpi, highest_metric_dpi) / metres_an_inch));
}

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

void Reading::require_whole_file() const {
    if (device != nullptr) throw CutOff();
}

void Reading::check_stop() const {
    if (options.stop.stop_requested()) throw Cancelled();
}

void Reading::omit(Omission::Kind kind, const QString& sentence) {
    // A hostile file could otherwise fill the screen.
    constexpr qsizetype most_of_tags = 16;
    QList<Omission>& omissions = picture.metadata.origin.omissions;
    if (kind == Omission::Kind::tags && omissions.size() >= most_of_tags) return;
    if (std::ranges::count(omissions, sentence, &Omission::sentence) == 0) omissions += {kind, sentence};
}

void Reading::omit_further_pages() {
    omit(Omission::Kind::pages, FileText::tr("The original has several pages or frames; only the first is kept."));
}

void Reading::omit_gain_map() {
    omit(Omission::Kind::content,
         FileText::tr("The original's HDR gain map is not kept, so the picture has standard brightness."));
}

void Reading::omit_further_maps() {
    omit(Omission::Kind::content,
         FileText::tr("The original's further maps, such as of depth or of HDR gain, are not kept."));
}

void Reading::omit_video() {
    omit(Omission::Kind::content, FileText::tr("The original's video (a motion photo) is not kept."));
}

void Reading::omit_credentials() {
    omit(Omission::Kind::tags, FileText::tr("The original's content credentials (C2PA) are not kept."));
}

}  // namespace warpshop
