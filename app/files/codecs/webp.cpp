#include "app/files/codecs/libvips.h"

#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <QtEndian>

#include "app/files/atomic_file.h"
#include "app/files/codecs/abandonable.h"
#include "app/files/codecs/writing.h"
#include "app/files/metadata/exif.h"

namespace warpshop {
namespace {

WebPData as_data(const QByteArray& bytes) {
    return {reinterpret_cast<const uint8_t*>(bytes.constData()), static_cast<size_t>(bytes.size())};
}

void check_muxed(WebPMuxError status) {
    if (status != WEBP_MUX_OK) throw Error("the metadata cannot be added to the WebP file");
}

void read_webp(Reading& reading) {
    const WebPData bytes = as_data(reading.file);
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(bytes.bytes, bytes.size, &features) == VP8_STATUS_OK || features.width > 0) {
        reading.check_size(features.width, features.height);
    }
    if (qFromLittleEndian<quint32>(bytes.bytes + 4) > bytes.size - 8) throw CutOff();
    constexpr int lossless_format = 2;
    reading.picture.metadata.origin.lossy = features.format != lossless_format;
    VipsPicture image = open_with_vips("webpload_source", reading);
    read_vips_blocks(image, reading);
    read_exif(vips_blob(image, VIPS_META_EXIF_NAME), reading.picture.metadata);
    if (vips_image_get_n_pages(image.get()) > 1) reading.omit_further_pages();
    read_vips_pixels(std::move(image), reading);
}

/// Holds all that it encodes, so that it can go on after the save has been given up.
class WebpEncoder {
public:
    explicit WebpEncoder(const Writing& writing) : stop_(writing.stop) {
        const bool lossless = writing.compression.lossless;
        // Without loss, the quality is how hard the encoder tries.
        if (WebPConfigPreset(&config_, WEBP_PRESET_DEFAULT,
                             lossless ? 50 : static_cast<float>(writing.compression.quality)) == 0 ||
            WebPPictureInit(&picture_) == 0) {
            throw Error("libwebp is of another version");
        }
        config_.lossless = config_.exact = picture_.use_argb = lossless ? 1 : 0;
        picture_.width = writing.rows.width();
        picture_.height = writing.rows.height();
        picture_.writer = WebPMemoryWrite;
        picture_.custom_ptr = &output_;
        picture_.user_data = &stop_;
        picture_.progress_hook = [](int /*percent*/, const WebPPicture* picture) {
            return static_cast<const std::stop_token*>(picture->user_data)->stop_requested() ? 0 : 1;
        };
        const size_t pitch = writing.rows.row_bytes();
        const Buffer samples = writing.rows.copy_all();
        const auto import = writing.rows.layout().channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
        if (import(&picture_, reinterpret_cast<const uint8_t*>(samples.get()), static_cast<int>(pitch)) == 0)
            throw std::bad_alloc();
    }

    QByteArray encode() {
        if (WebPEncode(&config_, &picture_) != 0)
            return QByteArrayView(output_.mem, static_cast<qsizetype>(output_.size)).toByteArray();
        if (picture_.error_code == VP8_ENC_ERROR_USER_ABORT) throw Cancelled();
        if (picture_.error_code == VP8_ENC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        throw Error("the picture has too much detail for one WebP file of this quality");
    }

private:
    std::stop_token stop_;
    WebPConfig config_{};
    WebPPicture picture_{};
    WebPMemoryWriter output_{};
    Owned<WebPPicture, WebPPictureFree> picture_owner_{&picture_};
    Owned<WebPMemoryWriter, WebPMemoryWriterClear> output_owner_{&output_};
};

void write_webp(const Writing& writing, QIODevice& file) {
    const QByteArray webp = encode_unless_stopped(std::make_unique<WebpEncoder>(writing), writing.stop);
    const WebPData bare = as_data(webp);
    const Owned<WebPMux, WebPMuxDelete> mux(WebPMuxCreate(&bare, 0));
    const Metadata& metadata = writing.metadata;
    const QByteArray exif = metadata.exif ? exif_block(*metadata.exif) : QByteArray();
    for (const auto& [name, block] : {std::pair{"ICCP", metadata.profile}, {"EXIF", exif}, {"XMP ", metadata.xmp}}) {
        const WebPData data = as_data(block);
        if (!block.isEmpty()) check_muxed(WebPMuxSetChunk(mux.get(), name, &data, 1));
    }
    WebPData whole{};
    const Owned<WebPData, WebPDataClear> owner(&whole);
    check_muxed(WebPMuxAssemble(mux.get(), &whole));
    write_all(file, {whole.bytes, static_cast<qsizetype>(whole.size)});
}

bool is_webp(QByteArrayView head) { return head.size() >= 12 && head.sliced(8).startsWith("WEBP"); }

}  // namespace

extern const FileFormat webp_format{
    .name = "WebP",
    .saved_as = "webp",
    .sniff = is_webp,
    .read = read_webp,
    .write = write_webp,
    .capacity = {.longest_side = WEBP_MAX_DIMENSION, .gray = false, .lossy = true, .exif = any_size, .xmp = any_size}};

}  // namespace warpshop
