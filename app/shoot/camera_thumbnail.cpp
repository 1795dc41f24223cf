#include "app/shoot/camera_thumbnail.h"

#include <QFile>
#include <QFileInfo>

#include "app/files/codecs/reading.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/exiv2.h"
#include "app/files/orientation.h"
#include "app/files/qt_image.h"
#include "gpu/core/error.h"

namespace warpshop {

QImage camera_thumbnail(const QString& path) try {
    constexpr qint64 head_bytes = qint64{256} << 10;
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly) || file.peek(2) != "\xff\xd8") return {};
    const QByteArray head = file.read(head_bytes);
    QSize whole;
    const std::optional<DeferredJpeg> jpeg = with_exiv2([&] {
        const auto image = Exiv2::ImageFactory::open(exiv2_bytes(head), head.size());
        image->readMetadata();
        whole = {static_cast<int>(image->pixelWidth()), static_cast<int>(image->pixelHeight())};
        return DeferredJpeg{bytes_of(Exiv2::ExifThumbC(image->exifData()).copy()),
                            exif_orientation({image->exifData()})};
    });
    if (!jpeg || !jpeg->file.startsWith("\xff\xd8") || whole.isEmpty()) return {};
    if (swaps_axes(jpeg->orientation)) whole.transpose();
    constexpr uint64_t most_pixels = 1'000'000;
    Reading reading{.file = jpeg->file, .options = {.max_pixels = most_pixels}};
    format_of_content(reading.file).read(reading);
    const QImage image = to_qimage(turn_upright(std::move(reading.picture.image), jpeg->orientation).view());
    QRect picture({}, whole.scaled(image.size(), Qt::KeepAspectRatio));
    picture.moveCenter(image.rect().center());
    return image.copy(picture).convertToFormat(QImage::Format_RGB32);
} catch (const Error&) {
    return {};
}

}  // namespace warpshop
