#include "app/files/load.h"

#include <QFile>
#include <QFileInfo>
#include <array>

#include "app/files/codecs/codecs.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/orientation.h"
#include "app/files/signature.h"

namespace warpshop {
namespace {

constexpr std::array readers{read_png, read_jpeg, read_tiff, read_webp, read_bmp, read_pnm, read_gif};

/// A private mapping: only the pages that a reader looks at are read, and what it changes stays in memory.
std::span<char> map_file(QFile& file) {
    const QFileInfo entry(file);
    if (entry.isDir()) throw Error("it is a folder");
    if (entry.exists() && !entry.isFile()) throw Error("it is not a regular file");
    if (!file.open(QIODevice::ReadOnly)) throw Error(file.errorString().toStdString());
    if (file.size() == 0) throw Error("the file is empty");
    uchar* bytes = file.map(0, file.size(), QFileDevice::MapPrivateOption);
    if (bytes == nullptr) throw Error(file.errorString().toStdString());
    return {reinterpret_cast<char*>(bytes), static_cast<size_t>(file.size())};
}

/// Returns the file's format.
FileFormat read_file(const QString& path, Reading& reading) {
    QFile file(disk_path(path));
    reading.file = map_file(file);
    const FileFormat format = format_of_content(reading.bytes());
    try {
        readers.at(static_cast<size_t>(format))(reading);
    } catch (const Damaged& damage) {
        throw Error("the " + file_format_name(format).toStdString() + " file is cut off or corrupt (" + damage.what() +
                    ")");
    }
    if (reading.orientation == 0) reading.orientation = exif_orientation(reading.picture.metadata.exif);
    return format;
}

void settle_profile(Picture& picture) {
    Metadata& metadata = picture.metadata;
    if (metadata.profile.isEmpty()) {
        if (exif_says_adobe_rgb(metadata.exif)) metadata.profile = adobe_rgb_profile();
        return;
    }
    const std::optional<ColorModel> model = profile_model(metadata.profile);
    if (model != ColorModel::gray && model != ColorModel::rgb) {
        metadata.profile.clear();
        picture.notes += FileText::tr("The colour profile is damaged or does not fit the picture; sRGB is assumed.");
    }
}

}  // namespace

FileHeader probe_picture(const QString& path, const LoadOptions& options) {
    return naming_file("open", path, [&] {
        Reading reading{.options = options, .wants_pixels = false};
        const FileFormat format = read_file(path, reading);
        return FileHeader{format, upright_info(reading.info, reading.orientation)};
    });
}

Picture load_picture(const QString& path, const LoadOptions& options) {
    return naming_file("open", path, [&] {
        Reading reading{.options = options};
        read_file(path, reading);
        Picture picture = std::move(reading.picture);
        picture.image = turn_upright(std::move(picture.image), reading.orientation);
        if (swaps_axes(reading.orientation)) std::swap(picture.metadata.x_dpi, picture.metadata.y_dpi);
        settle_profile(picture);
        return picture;
    });
}

}  // namespace warpshop
