#include "app/files/codecs/libvips.h"

#include "app/files/atomic_file.h"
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

void write_png(const Writing& writing, QIODevice& file) {
    const QByteArray png = encode_with_vips(writing, [&](VipsImage* image, VipsTarget* target) {
        return vips_pngsave_target(image, target, "compression", 3, "filter", VIPS_FOREIGN_PNG_FILTER_UP, "bitdepth",
                                   writing.rows.layout().depth == Depth::u8 ? 8 : 16, nullptr);
    });
    write_all(file, QByteArrayView(png).first(png_signature_size));
    for (QByteArrayView rest = QByteArrayView(png).sliced(png_signature_size); !rest.isEmpty();) {
        const PngChunk chunk = take_chunk(rest);
        // libvips 8.16 makes up EXIF that would hide the picture's, and gives both axes the same resolution.
        if (chunk.type != "eXIf" && chunk.type != "pHYs") write_all(file, chunk.whole);
        if (chunk.type == "IHDR") write_all(file, png_metadata_chunks(writing.metadata));
    }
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
