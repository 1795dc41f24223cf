#pragma once

#include <QFuture>
#include <QStringList>
#include <QThreadPool>
#include <map>
#include <mutex>

#include "app/files/load.h"

namespace warpshop {

/// Decodes the pictures that are likely to be opened next. Any thread may call it.
class ReadAhead {
public:
    using PicturePointer = std::shared_ptr<const Picture>;

    ReadAhead();
    ~ReadAhead();

    /// Keeps these, in this order of urgency, and forgets all others. `open` is at hand already.
    void expect(const QStringList& paths, const PicturePointer& open, uint64_t max_pixels);
    /// As load_picture with a hash, but with no decoding if the file is still the one that was read ahead.
    PicturePointer load(const QString& path, const LoadOptions& options);

private:
    struct Entry {
        QFuture<PicturePointer> picture;
        std::stop_source stop = {};
    };

    std::mutex mutex_;
    std::map<QString, Entry> entries_;
    QThreadPool thread_;
};

}  // namespace warpshop
