// libavif, since libheif misreads some of the ways in which these files state their colours and turns.

#include <avif/avif.h>
#include <tbb/info.h>

#include "app/files/codecs/heif.h"
#include "app/files/codecs/light.h"
#include "app/files/metadata/exif.h"
#include "app/files/owned.h"

namespace warpshop {
namespace {

void check_avif(avifResult result, const avifDecoder& decoder) {
    if (result == AVIF_RESULT_OK) return;
    if (result == AVIF_RESULT_OUT_OF_MEMORY) throw std::bad_alloc();
    if (result == AVIF_RESULT_TRUNCATED_DATA) throw CutOff();
    const std::string detail = decoder.diag.error[0] != 0 ? decoder.diag.error : avifResultToString(result);
    if (detail.find("too large") != std::string::npos) throw Error("AVIF is limited to 268 megapixels: " + detail);
    if (result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_REFORMAT_FAILED ||
        result == AVIF_RESULT_NO_CODEC_AVAILABLE) {
        throw Error(std::string("the installed libavif ") + avifVersion() +
                    " cannot read this kind of file: " + detail);
    }
    throw Damaged(detail);
}

/// EXIF's number for the turn and then the mirroring.
int avif_orientation(const avifImage& image) {
    constexpr std::array<std::array<int, 4>, 3> orientations{{{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}}};
    // Its one member has another name from version 1 on.
    const auto [axis] = image.imir;
    return orientations.at((image.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + (axis & 1) : 0)
        .at((image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle & 3 : 0);
}

avifCropRect shown_part(const avifImage& image) {
    avifCropRect part{};
    avifDiagnostics ignored{};
    // The crop is made in RGB, where it may begin at any pixel.
    const bool is_cropped = (image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
                            avifCropRectConvertCleanApertureBox(&part, &image.clap, image.width, image.height,
                                                                AVIF_PIXEL_FORMAT_YUV444, &ignored) != 0;
    return is_cropped ? part : avifCropRect{0, 0, image.width, image.height};
}

QByteArray avif_bytes(const avifRWData& data) {
    return QByteArrayView(data.data, static_cast<qsizetype>(data.size)).toByteArray();
}

void read_avif_metadata(const avifImage& image, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    reading.orientation = avif_orientation(image);
    read_exif(avif_bytes(image.exif), metadata);
    metadata.xmp = avif_bytes(image.xmp);
    metadata.profile = avif_bytes(image.icc);
    if (metadata.profile.isEmpty()) state_coded_colors(image.colorPrimaries, image.transferCharacteristics, reading);
    // The file does not say so, but encoders keep red, green and blue apart only in order to lose nothing.
    metadata.origin.lossy = image.matrixCoefficients != AVIF_MATRIX_COEFFICIENTS_IDENTITY;
}

void read_avif_pixels(const avifDecoder& decoder, const avifCropRect& part, const ImageView& picture) {
    const avifImage& image = *decoder.image;
    const ImageInfo stored = with_size(picture.info, static_cast<int>(image.width), static_cast<int>(image.height));
    if (part.x + part.width > image.width || part.y + part.height > image.height)
        throw Damaged("its pixels are not of the size that it states");
    const Image uncropped = stored == picture.info ? Image() : Image(stored);
    const ImageView target = stored == picture.info ? picture : uncropped.view();
    avifRGBImage rgb{};
    avifRGBImageSetDefaults(&rgb, &image);
    rgb.depth = 8 * stored.sample_bytes();
    rgb.pixels = target.row<uint8_t>(0);
    rgb.rowBytes = target.pitch;
    check_avif(avifImageYUVToRGB(&image, &rgb), decoder);
    if (stored == picture.info) return;
    copy_pixels(
        part_of(target, static_cast<int>(part.x), static_cast<int>(part.y), picture.info.width, picture.info.height),
        picture);
}

void read_avif(Reading& reading) {
    if (reading.device == nullptr) survey_heif_container(reading);
    const Owned<avifDecoder, avifDecoderDestroy> decoder(avifDecoderCreate());
    if (!decoder) throw std::bad_alloc();
    decoder->maxThreads = tbb::info::default_concurrency();
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->imageDimensionLimit = 0;
    const auto* bytes = reinterpret_cast<const uint8_t*>(reading.file.constData());
    check_avif(avifDecoderSetIOMemory(decoder.get(), bytes, reading.file.size()), *decoder);
    const avifResult parsed = avifDecoderParse(decoder.get());
    if (parsed != AVIF_RESULT_OK) reading.require_whole_file();
    check_avif(parsed, *decoder);
    const avifImage& image = *decoder->image;
    reading.check_size(image.width, image.height);
    reading.require_whole_file();

    if (decoder->imageCount > 1) reading.omit_further_pages();
    read_avif_metadata(image, reading);
    const avifCropRect part = shown_part(image);
    if (!reading.begin({static_cast<int>(part.width), static_cast<int>(part.height),
                        image.depth > 8 ? PixelFormat::rgba16 : PixelFormat::rgba8, decoder->alphaPresent != 0})) {
        return;
    }
    check_avif(avifDecoderNextImage(decoder.get()), *decoder);
    read_avif_pixels(*decoder, part, reading.picture.image.view());
}

bool is_avif(QByteArrayView head) { return brands_of(head).contains("avi"); }

}  // namespace

extern const FileFormat avif_format{.name = "AVIF",
                                    .saved_as = "avif",
                                    .sniff = is_avif,
                                    .read = read_avif,
                                    .write = write_avif,
                                    .capacity = {.deepest = Depth::u16,
                                                 .deep_bits = avif_deep_bits,
                                                 .pq = true,
                                                 .longest_side = 16384,
                                                 .gray = false,
                                                 .lossy = true,
                                                 .exif = any_size,
                                                 .xmp = any_size}};

}  // namespace warpshop
