#include "app/shoot/thumbnail_cache.h"

#include <webp/decode.h>
#include <webp/encode.h>

#include <QCryptographicHash>
#include <QDataStream>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

#include "app/files/owned.h"

namespace warpshop {
namespace {

/// The part of the limit that each clearing leaves free.
constexpr qint64 spare_part = 10;

}  // namespace

ThumbnailCache::ThumbnailCache(qint64 most_bytes)
    : folder_(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/warpshop/thumbnails"),
      most_bytes_(most_bytes) {}

QString ThumbnailCache::file_for(const QString& picture) const {
    return folder_ + '/' + QCryptographicHash::hash(picture.toUtf8(), QCryptographicHash::Sha1).toHex();
}

QImage ThumbnailCache::find(const QString& picture, const QByteArray& state, bool& is_edited) const {
    QFile file(file_for(picture));
    if (!file.open(QIODevice::ReadOnly)) return {};
    QByteArray stored_state;
    QByteArray webp;
    QDataStream stream(&file);
    stream >> stored_state >> is_edited >> webp;
    if (stored_state != state) return {};
    int width = 0;
    int height = 0;
    const Owned<uint8_t, WebPFree> pixels(
        WebPDecodeRGBA(reinterpret_cast<const uint8_t*>(webp.constData()), webp.size(), &width, &height));
    if (!pixels) return {};
    file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
    return QImage(pixels.get(), width, height, QImage::Format_RGBA8888)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

void ThumbnailCache::store(const QString& picture, const QByteArray& state, const QImage& thumbnail, bool is_edited) {
    constexpr float quality = 88;
    const QImage plain = thumbnail.convertToFormat(QImage::Format_RGBA8888);
    uint8_t* first = nullptr;
    const auto size = static_cast<qsizetype>(WebPEncodeRGBA(plain.constBits(), plain.width(), plain.height(),
                                                            static_cast<int>(plain.bytesPerLine()), quality, &first));
    const Owned<uint8_t, WebPFree> webp(first);
    // Other users of the computer are not to see the pictures.
    if (!QDir().mkpath(folder_) ||
        !QFile::setPermissions(folder_, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
        return;
    const qint64 taken = size + state.size();
    if (room_.fetch_sub(taken) < taken) {
        room_ = most_bytes_ / spare_part / 2;
        remove_least_used();
    }
    QFile file(file_for(picture));
    if (!file.open(QIODevice::WriteOnly)) return;
    QDataStream stream(&file);
    stream << state << is_edited << QByteArray::fromRawData(reinterpret_cast<const char*>(first), size);
}

void ThumbnailCache::remove_least_used() const {
    qint64 bytes = 0;
    for (const QFileInfo& file : QDir(folder_).entryInfoList(QDir::Files, QDir::Time)) {
        bytes += file.size();
        if (bytes > most_bytes_ - most_bytes_ / spare_part) QFile::remove(file.filePath());
    }
}

}  // namespace warpshop
