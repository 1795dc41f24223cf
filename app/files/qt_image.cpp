#include "app/files/qt_image.h"

#include <QColorSpace>
#include <QImage>

#include "app/files/codecs/row_exporter.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

QImage::Format qt_format(const ImageInfo& info) {
    if (info.is_gray()) return info.depth() == Depth::u8 ? QImage::Format_Grayscale8 : QImage::Format_Grayscale16;
    if (info.depth() == Depth::u8) return info.has_alpha ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888;
    if (info.depth() == Depth::u16) return info.has_alpha ? QImage::Format_RGBA64 : QImage::Format_RGBX64;
    return info.has_alpha ? QImage::Format_RGBA32FPx4 : QImage::Format_RGBX32FPx4;
}

PixelFormat pixel_format(const QImage& image) {
    if (image.format() == QImage::Format_Grayscale8) return PixelFormat::gray8;
    if (image.format() == QImage::Format_Grayscale16) return PixelFormat::gray16;
    const QPixelFormat samples = image.pixelFormat();
    if (samples.typeInterpretation() == QPixelFormat::FloatingPoint) return PixelFormat::rgba32f;
    return samples.redSize() > 8 ? PixelFormat::rgba16 : PixelFormat::rgba8;
}

}  // namespace

QImage to_qimage(const ImageView& pixels, const Metadata& metadata) {
    ImageInfo info = pixels.info;
    const Depth depth = std::min(info.depth(), Depth::u16);
    info.format = info.is_gray() ? gray_format(depth) : rgba_format(depth);
    QImage image(info.width, info.height, qt_format(info));
    if (image.isNull()) throw Error("not enough memory to copy the picture");
    const RowExporter rows(pixels, {depth, info.channels()}, metadata.profile, {});
    for (int y = 0; y < info.height; ++y) rows.copy(y, image.scanLine(y));
    return image;
}

Picture from_qimage(const QImage& image) {
    if (image.isNull()) throw Error("there is no picture");
    const ImageInfo info{image.width(), image.height(), pixel_format(image), image.hasAlphaChannel()};
    const QImage converted = image.convertToFormat(qt_format(info));
    if (converted.isNull()) throw Error("not enough memory for the picture");
    Picture picture{Image(info), {}, {}};
    for (int y = 0; y < info.height; ++y) {
        std::memcpy(picture.image.view().row(y), converted.constScanLine(y), info.row_bytes());
    }
    if (image.colorSpace().isValid() && image.colorSpace() != QColorSpace::SRgb) {
        picture.metadata.profile = image.colorSpace().iccProfile();
    }
    return picture;
}

}  // namespace warpshop
