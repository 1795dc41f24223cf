#include <avif/avif.h>
#include <tbb/info.h>

#include "app/files/atomic_file.h"
#include "app/files/codecs/abandonable.h"
#include "app/files/codecs/heif.h"
#include "app/files/metadata/exif.h"
#include "app/files/owned.h"

namespace warpshop {
namespace {

void check_encoded(avifResult result) {
    if (result == AVIF_RESULT_OUT_OF_MEMORY) throw std::bad_alloc();
    if (result != AVIF_RESULT_OK) throw Error(std::string("libavif cannot encode it: ") + avifResultToString(result));
}

/// Holds all that it encodes, so that it can go on after the save has been given up.
class AvifWriter {
public:
    explicit AvifWriter(const Writing& writing) {
        const RowExporter& rows = writing.rows;
        const auto [quality, lossless] = writing.compression;
        // The encoder's own allocations are not all checked.
        constexpr size_t bytes_a_pixel = 96;
        require_memory(bytes_a_pixel * rows.width() * rows.height());
        // As in JPEG, colour keeps its full resolution from quality 90 on.
        image_.reset(avifImageCreate(rows.width(), rows.height(), rows.layout().depth == Depth::u8 ? 8 : avif_deep_bits,
                                     lossless || quality >= 90 ? AVIF_PIXEL_FORMAT_YUV444 : AVIF_PIXEL_FORMAT_YUV420));
        if (!image_ || !encoder_) throw std::bad_alloc();
        image_->matrixCoefficients = lossless ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
        add_metadata(writing.metadata);
        if (const int primaries = rows.layout().pq_primaries; primaries != 0) {
            image_->colorPrimaries = static_cast<avifColorPrimaries>(primaries);
            image_->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SMPTE2084;
        }
        copy_rows(rows);
        encoder_->maxThreads = std::min(tbb::info::default_concurrency(), 16);
        encoder_->speed = 8;
        encoder_->minQuantizer = encoder_->maxQuantizer = encoder_->minQuantizerAlpha = encoder_->maxQuantizerAlpha =
            lossless ? AVIF_QUANTIZER_LOSSLESS : ((100 - quality) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
    }

    QByteArray encode() {
        avifRWData file{};
        const Owned<avifRWData, avifRWDataFree> owner(&file);
        check_encoded(avifEncoderWrite(encoder_.get(), image_.get(), &file));
        return QByteArrayView(file.data, static_cast<qsizetype>(file.size)).toByteArray();
    }

private:
    void add_metadata(const Metadata& metadata) {
        const auto add = [this](auto set, const QByteArray& block) {
            if (!block.isEmpty()) set(image_.get(), reinterpret_cast<const uint8_t*>(block.constData()), block.size());
        };
        add(avifImageSetProfileICC, metadata.profile);
        add(avifImageSetMetadataExif, metadata.exif ? exif_block(*metadata.exif) : QByteArray());
        add(avifImageSetMetadataXMP, metadata.xmp);
        if (!metadata.profile.isEmpty()) return;
        image_->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
        image_->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
    }

    void copy_rows(const RowExporter& rows) {
        const Buffer samples = rows.copy_all();
        avifRGBImage rgb{};
        avifRGBImageSetDefaults(&rgb, image_.get());
        rgb.depth = rows.layout().depth == Depth::u8 ? 8 : 16;
        rgb.format = rows.layout().channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
        rgb.pixels = reinterpret_cast<uint8_t*>(samples.get());
        rgb.rowBytes = rows.row_bytes();
        check_encoded(avifImageRGBToYUV(image_.get(), &rgb));
    }

    Owned<avifImage, avifImageDestroy> image_;
    Owned<avifEncoder, avifEncoderDestroy> encoder_{avifEncoderCreate()};
};

}  // namespace

void write_avif(const Writing& writing, QIODevice& file) {
    write_all(file, encode_unless_stopped(std::make_unique<AvifWriter>(writing), writing.stop));
}

}  // namespace warpshop
