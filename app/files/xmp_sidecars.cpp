#include "app/files/xmp_sidecars.h"

#include <QFile>
#include <QFileInfo>
#include <QStringDecoder>
#include <algorithm>
#include <ranges>

#include "app/files/atomic_file.h"
#include "app/files/metadata/facts.h"
#include "app/files/metadata/xmp.h"

namespace warpshop {
namespace {

/// In UTF-8. Nothing if it cannot be read.
std::optional<QByteArray> read_xmp_sidecar(const QString& path) {
    constexpr qint64 most_bytes = qint64{64} << 20;
    QFile file(path);
    if (file.size() > most_bytes || !file.open(QIODevice::ReadOnly)) return std::nullopt;
    const QByteArray bytes = file.readAll();
    if (file.error() != QFile::NoError) return std::nullopt;
    const auto encoding = QStringConverter::encodingForData(bytes);
    return encoding ? QString(QStringDecoder(*encoding)(bytes)).toUtf8() : bytes;
}

/// The sidecar of that name in either case, or nothing.
QString existing_xmp(const QString& name) {
    for (const QString& path : {name + ".xmp", name + ".XMP"}) {
        if (QFileInfo(path).isFile()) return path;
    }
    return {};
}

}  // namespace

QStringList xmp_sidecars_of(const ShotFiles& shot) {
    QStringList paths;
    for (const QString& picture : shot) paths += existing_xmp(picture);
    if (const QString shared = existing_xmp(stem_of(shot.first()));
        !shared.isEmpty() && shares_stem_sidecar(shot.first()))
        paths += shared;
    paths.removeAll({});
    paths.removeDuplicates();
    std::ranges::stable_sort(paths, std::greater(),
                             [](const QString& path) { return FileVersion::at(path).modified_ns; });
    return paths;
}

std::optional<Rating> sidecar_rating(const ShotFiles& shot) {
    for (const QString& path : xmp_sidecars_of(shot)) {
        if (std::optional<Rating> rating = rating_in(read_xmp_sidecar(path).value_or(""))) return rating;
    }
    return std::nullopt;
}

Rating rating_of(const ShotFiles& shot) {
    const std::optional<Rating> beside = sidecar_rating(shot);
    return beside ? *beside : facts_of(shot.first()).rating;
}

void write_rating(const ShotFiles& shot, const Rating& was, const Rating& rating) {
    QStringList paths = xmp_sidecars_of(shot);
    for (const QString& picture : shot) {
        if (!QFileInfo::exists(picture)) throw Error(picture.toStdString() + " is no longer there");
        if (existing_xmp(picture).isEmpty()) paths += picture + ".xmp";
        if (is_named_as_raw(picture) && existing_xmp(stem_of(picture)).isEmpty()) paths += stem_of(picture) + ".xmp";
    }
    // All are made first, so that one which is refused leaves the others in agreement with it.
    std::vector<std::tuple<QString, FileVersion, QByteArray>> writes;
    for (const QString& path : paths) {
        const FileVersion version = FileVersion::at(path);
        const std::optional<QByteArray> old = version.exists() ? read_xmp_sidecar(path) : QByteArray();
        Rating wanted = rating;
        const QString own_label = rating_in(old.value_or("")).value_or(Rating()).label;
        if (rating.label == was.label && !own_label.isEmpty()) wanted.label = own_label;
        const std::optional<QByteArray> xmp = old ? with_rating(*old, wanted) : std::nullopt;
        if (!xmp) throw Error(path.toStdString() + " cannot be read whole, and so is not replaced");
        check_writable(path);
        writes.emplace_back(path, version, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + *xmp);
    }
    // The newest is written last, and so stays the newest.
    for (const auto& [path, version, bytes] : writes | std::views::reverse) write_atomically(path, bytes, version);
}

QByteArray with_xmp_sidecars(QByteArray xmp, const QString& picture) {
    if (picture.isEmpty()) return xmp;
    const ShotFiles shot = shot_of(picture);
    const QStringList paths = xmp_sidecars_of(shot);
    for (const QString& path : paths | std::views::reverse)
        xmp = with_description_of(xmp, read_xmp_sidecar(path).value_or("")).value_or(xmp);
    const std::optional<Rating> rating = sidecar_rating(shot);
    const std::optional<QByteArray> rated = rating ? with_rating(xmp, *rating) : std::nullopt;
    // A file's own packet has a wrapper, which merging puts back.
    return rated ? with_description_of(*rated, {}).value_or(xmp) : xmp;
}

}  // namespace warpshop
