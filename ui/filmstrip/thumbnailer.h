#pragma once

#include <QCache>
#include <QImage>

#include "app/files/picture.h"
#include "app/recipe/edits.h"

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
        /// Of the open picture, in place of its sidecar's.
        std::optional<Stack> stack = {};
    };
    struct Thumbnail {
        /// Null if the file cannot be opened.
        QImage image = {};
        bool is_edited = false;
        bool is_in_doubt = false;
        QString problem = {};
    };

    Thumbnail make(const Order& order, const std::stop_token& stop);

private:
    struct Shrunken {
        Image pixels;
        double scale;
        Metadata metadata;
    };

    const Shrunken& shrunken(const Order& order, const std::stop_token& stop);

    Edits edits_of(const Order& order, const Fingerprint& fingerprint, const std::stop_token& stop);

    /// It is renewed when the folder changes.
    std::unique_ptr<EditFinder> finder_;
    FileVersion folder_;
    /// So that new edits need no decoding. The cost is in bytes.
    QCache<QString, Shrunken> recent_{qsizetype{32} << 20};
};

}  // namespace warpshop
