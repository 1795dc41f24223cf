#include "app/files/load.h"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>

#include "app/files/codecs/light.h"
#include "app/files/codecs/reading.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "app/files/orientation.h"
#include "app/files/pixel_hash.h"
#include "app/files/profile.h"
#include "gpu/filters/look/curve.h"

namespace warpshop {
namespace {

/// A file is read in pieces of this size, and the first is searched for the picture's size before the rest is read.
constexpr qint64 piece_bytes = qint64{16} << 20;

void open_regular_file(QFile& file) {
    const QFileInfo entry(file);
    if (is_undecodable(file.fileName())) throw Error("its name is not UTF-8; rename it");
    if (entry.isDir()) throw Error("it is a folder");
    if (entry.exists() && !entry.isFile()) throw Error("it is not a regular file");
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) throw Error(file.errorString().toStdString());
    if (file.size() == 0) throw Error("the file is empty");
}

void refuse_by_head(const FileFormat& format, const Reading& whole) {
    Reading head{.file = whole.file, .device = whole.device, .options = whole.options, .wants_pixels = false};
    try {
        format.read(head);
    } catch (const Damaged&) {
        // A part of a file is cut off by nature.
    }
}

/// Into memory, not a mapping, which would end the program if the file were cut short meanwhile.
const FileFormat& read_bytes(QFile& file, Reading& reading) {
    const FileVersion version = FileVersion::of_open_file(file.handle());
    const auto check_unchanged = [&](bool got_all) {
        if (FileVersion::of_open_file(file.handle()) != version) throw Error("it changed while it was being read");
        if (!got_all) throw Error(file.errorString().toStdString());
    };
    reading.device = &file;
    reading.file = file.read(std::min<qint64>(version.size, piece_bytes));
    check_unchanged(reading.file.size() == std::min<qint64>(version.size, piece_bytes));
    const FileFormat& format = format_of_content(reading.file, file.fileName());
    if (version.size > piece_bytes) refuse_by_head(format, reading);

    qint64 done = reading.file.size();
    reading.file.resize(version.size);
    for (; done < version.size; done += piece_bytes) {
        reading.check_stop();
        const qint64 wanted = std::min<qint64>(version.size - done, piece_bytes);
        check_unchanged(file.seek(done) && file.read(reading.file.data() + done, wanted) == wanted);
    }
    reading.device = nullptr;
    reading.picture.metadata.origin.version = version;
    return format;
}

QString sha256_of(const Reading& reading) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (QByteArrayView rest = reading.file; !rest.isEmpty(); rest = rest.sliced(std::min(rest.size(), piece_bytes))) {
        reading.check_stop();
        hash.addData(rest.first(std::min(rest.size(), piece_bytes)));
    }
    return QString::fromLatin1(hash.result().toHex());
}

void read_file(const QString& path, Reading& reading) {
    QFile file(disk_path(path));
    open_regular_file(file);
    const FileFormat& format = read_bytes(file, reading);
    Metadata& metadata = reading.picture.metadata;
    if (reading.options.hashes) metadata.origin.fingerprint.file = sha256_of(reading);
    try {
        format.read(reading);
    } catch (const Damaged& damage) {
        throw Error(std::string("the ") + format.name + " file is cut off or corrupt (" + damage.what() + ")");
    }
    reading.file = {};
    if (reading.orientation == 0) reading.orientation = metadata.exif ? exif_orientation(*metadata.exif) : 1;
    metadata.origin.format = &format;
    if (!is_hdr_transfer(reading.transfer)) return;
    reading.info = with_depth(reading.info, Depth::f32);
    metadata.origin.capture = std::make_shared<const Capture>(Capture{.look = filters::look::rolled_off_look()});
}

void settle_profile(Picture& picture) {
    Metadata& metadata = picture.metadata;
    if (metadata.profile.isEmpty()) {
        if (metadata.exif && !metadata.origin.states_colors) metadata.profile = exif_profile(*metadata.exif);
        return;
    }
    const std::optional<ColorModel> model = profile_model(metadata.profile);
    if (model != ColorModel::gray && model != ColorModel::rgb) {
        metadata.profile.clear();
        picture.notes += FileText::tr("The colour profile is damaged or does not fit the picture; sRGB is assumed.");
    }
}

Picture finished_picture(Reading& reading) {
    Picture picture = std::move(reading.picture);
    Metadata& metadata = picture.metadata;
    if (!metadata.resolution.is_known() && metadata.exif) metadata.resolution = exif_resolution(*metadata.exif);
    if (picture.deferred) {
        picture.deferred->orientation = reading.orientation;
        picture.image = Image(upright_info(reading.info, reading.orientation), nullptr);
    } else {
        picture.image = turn_upright(std::move(picture.image), reading.orientation);
        QString& hash = metadata.origin.fingerprint.pixels;
        if (reading.options.hashes && hash.isEmpty()) hash = pixel_hash(picture.image.view());
        if (is_hdr_transfer(reading.transfer)) picture.image = decode_hdr(std::move(picture.image), reading.transfer);
    }
    if (swaps_axes(reading.orientation)) std::swap(metadata.resolution.x, metadata.resolution.y);
    metadata.origin.is_turned = metadata.origin.is_turned || (reading.orientation >= 2 && reading.orientation <= 8);
    metadata.reframed = metadata.origin.is_turned;
    settle_profile(picture);
    picture.image.set_colors(profile_colors(metadata.profile));
    metadata.origin.info = picture.image.info();
    return picture;
}

}  // namespace

FileHeader probe_picture(const QString& path, const LoadOptions& options) {
    return naming_file("open", path, [&] {
        Reading reading{.options = options, .wants_pixels = false};
        read_file(path, reading);
        const Origin& origin = reading.picture.metadata.origin;
        return FileHeader{origin.format, upright_info(reading.info, reading.orientation), origin.capture};
    });
}

Picture load_picture(const QString& path, const LoadOptions& options) {
    return naming_file("open", path, [&] {
        Reading reading{.options = options};
        read_file(path, reading);
        reading.picture.metadata.origin.path = QFileInfo(disk_path(path)).absoluteFilePath();
        return finished_picture(reading);
    });
}

Image decode_deferred(const DeferredJpeg& jpeg, const std::stop_token& stop) {
    Reading reading{.file = jpeg.file, .options = {.max_pixels = any_pixels, .stop = stop}};
    format_of_content(jpeg.file).read(reading);
    return turn_upright(std::move(reading.picture.image), jpeg.orientation);
}

Fingerprint fingerprint_of(const QString& path, const LoadOptions& options) {
    return naming_file("open", path, [&] {
        Reading reading{.options = {options.max_pixels, options.stop, true}, .wants_only_hash = true};
        read_file(path, reading);
        const Fingerprint found = reading.picture.metadata.origin.fingerprint;
        return found.pixels.isEmpty() ? finished_picture(reading).metadata.origin.fingerprint : found;
    });
}

Fingerprint fingerprint_of(const Picture& picture, const std::stop_token& stop) {
    Fingerprint fingerprint = picture.metadata.origin.fingerprint;
    if (picture.deferred) fingerprint.pixels = pixel_hash(decode_deferred(*picture.deferred, stop).view());
    return fingerprint;
}

}  // namespace warpshop
