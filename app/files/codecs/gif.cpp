#include "app/files/codecs/libvips.h"

#include <QtEndian>

namespace warpshop {
namespace {

void read_gif(Reading& reading) {
    const QByteArrayView bytes = reading.file;
    if (bytes.size() < 10) throw CutOff();
    // The decoder makes room for the picture as it reads the header. It replaces a size of 0 with the first frame's.
    const auto side = [&](int offset) { return std::max<int>(qFromLittleEndian<quint16>(bytes.data() + offset), 1); };
    reading.check_size(side(6), side(8));
    VipsPicture image = open_with_vips("gifload_source", reading);
    if (vips_image_get_n_pages(image.get()) > 1) reading.omit_further_pages();
    Metadata& metadata = reading.picture.metadata;
    const char* comment = nullptr;
    if (vips_image_get_typeof(image.get(), "gif-comment") != 0 &&
        vips_image_get_string(image.get(), "gif-comment", &comment) == 0) {
        metadata.texts += NamedText{"Comment", comment};
    }
    // The packet lies whole in an extension, and ends where the extension's filler begins.
    constexpr QByteArrayView xmp_mark("\x21\xff\x0bXMP DataXMP");
    if (const qsizetype mark = bytes.indexOf(xmp_mark); mark >= 0)
        metadata.xmp = reading.file.mid(mark + xmp_mark.size(), bytes.indexOf('\1', mark) - mark - xmp_mark.size());
    read_vips_pixels(std::move(image), reading);
}

bool is_gif(QByteArrayView head) { return head.startsWith("GIF8"); }

}  // namespace

extern const FileFormat gif_format{
    .name = "GIF", .saved_as = "", .only_opened_as = "gif", .sniff = is_gif, .read = read_gif};

}  // namespace warpshop
