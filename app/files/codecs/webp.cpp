#include "app/files/codecs/libvips.h"

#include <webp/decode.h>
#include <webp/mux.h>

#include <QtEndian>

#include "app/files/atomic_file.h"

namespace warpshop {
namespace {

WebPData as_data(const QByteArray& bytes) {
    return {reinterpret_cast<const uint8_t*>(bytes.constData()), static_cast<size_t>(bytes.size())};
}

void check_muxed(WebPMuxError status) {
    if (status != WEBP_MUX_OK) throw Error("the metadata cannot be added to the WebP file");
}

}  // namespace

void read_webp(Reading& reading) {
    const QByteArrayView bytes = reading.bytes();
    int width = 0;
    int height = 0;
    if (WebPGetInfo(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &width, &height) != 0) {
        reading.check_size(width, height);
    }
    if (qFromLittleEndian<quint32>(bytes.data() + 4) > bytes.size() - 8) throw CutOff();
    VipsPicture image = open_with_vips("webpload_source", reading);
    read_vips_metadata(image, reading);
    read_vips_pixels(std::move(image), reading);
}

void write_webp(const Writing& writing, QIODevice& file) {
    const QByteArray webp = encode_with_vips(writing, [&](VipsImage* image, VipsTarget* target) {
        // Without loss, Q is how hard the encoder tries.
        const bool lossless = writing.options.lossless;
        return vips_webpsave_target(image, target, "Q", lossless ? 50 : writing.options.quality, "lossless",
                                    static_cast<gboolean>(lossless), "strip", TRUE, nullptr);
    });
    const WebPData bare = as_data(webp);
    const Owned<WebPMux, WebPMuxDelete> mux(WebPMuxCreate(&bare, 0));
    const Metadata& metadata = writing.metadata;
    for (const auto& [name, block] :
         {std::pair{"ICCP", metadata.profile}, {"EXIF", metadata.exif}, {"XMP ", metadata.xmp}}) {
        const WebPData data = as_data(block);
        if (!block.isEmpty()) check_muxed(WebPMuxSetChunk(mux.get(), name, &data, 1));
    }
    WebPData whole{};
    const Owned<WebPData, WebPDataClear> owner(&whole);
    check_muxed(WebPMuxAssemble(mux.get(), &whole));
    write_all(file, {whole.bytes, static_cast<qsizetype>(whole.size)});
}

}  // namespace warpshop
