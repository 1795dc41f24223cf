#include "app/files/codecs/libvips.h"

#include "app/files/codecs/png_chunks.h"

namespace warpshop {
namespace {

void read_png(Reading& reading) {
    survey_png_chunks(reading);
    VipsPicture image = open_with_vips("pngload_source", reading);
    QByteArray& profile = reading.picture.metadata.profile;
    if (profile.isEmpty()) profile = vips_blob(image, VIPS_META_ICC_NAME);
    read_vips_pixels(std::move(image), reading);
}

bool is_png(QByteArrayView head) { return head.startsWith("\x89PNG"); }

}  // namespace

extern const FileFormat png_format{.name = "PNG",
                                   .saved_as = "png",
                                   .sniff = is_png,
                                   .read = read_png,
                                   .write = write_png,
                                   .capacity = {.deepest = Depth::u16,
                                                .exif = any_size,
                                                .xmp = any_size,
                                                .highest_dpi = highest_metric_dpi,
                                                .texts = Capacity::Texts::any}};

}  // namespace warpshop
