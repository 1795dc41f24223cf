#pragma once

#include <QCache>
#include <QImage>

#include "app/files/picture.h"
#include "app/render/small_copy.h"

namespace warpshop {

/// Makes thumbnails that show each picture's edits. One thread uses it at a time.
class Thumbnailer {
public:
    struct Order {
        QString path;
        uint64_t max_pixels;
        bool with_edits;
        /// If it is decoded already.
        std::shared_ptr<const Picture> picture = {};
    };
    struct Thumbnail {
        /// Null if the file cannot be opened.
        QImage image = {};
        bool is_edited = false;
        QString problem = {};
    };

    Thumbnail make(const Order& order, const std::stop_token& stop);

private:
    struct Shrunken {
        SmallCopy pixels;
        Metadata metadata;
    };

    const Shrunken& shrunken(const Order& order, const std::stop_token& stop);

    /// So that new edits need no decoding. The cost is in bytes.
    QCache<QString, Shrunken> recent_{qsizetype{32} << 20};
};

}  // namespace warpshop
