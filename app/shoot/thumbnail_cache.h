#pragma once

#include <QImage>
#include <atomic>

namespace warpshop {

/// Thumbnails on the disk, one for each picture. A file that cannot be read or written is only a miss. Safe on several
/// threads at once.
class ThumbnailCache {
public:
    static constexpr qint64 usual_limit = qint64{512} << 20;

    explicit ThumbnailCache(qint64 most_bytes = usual_limit);

    /// `state` is all that the thumbnail depends on. Null unless it was stored with the same.
    QImage find(const QString& picture, const QByteArray& state, bool& is_edited) const;
    void store(const QString& picture, const QByteArray& state, const QImage& thumbnail, bool is_edited);
    const QString& folder() const { return folder_; }

private:
    QString file_for(const QString& picture) const;
    void remove_least_used() const;

    QString folder_;
    qint64 most_bytes_;
    /// Until the folder is measured again.
    std::atomic<qint64> room_ = 0;
};

}  // namespace warpshop
