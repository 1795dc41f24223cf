#pragma once

#include <QCache>
#include <QImage>

#include "app/files/picture.h"
#include "app/recipe/edits.h"
#include "app/shoot/thumbnail_cache.h"

namespace warpshop {

/// Enough for a cell of the grid, and for the filmstrip's on a screen of scale 2.
inline constexpr QSize thumbnail_size(320, 240);

struct Preview {
    /// In sRGB. Null if the file cannot be opened.
    QImage image = {};
    bool is_edited = false;
    bool is_in_doubt = false;
    QString problem = {};
    /// The camera's own thumbnail, which only stands in.
    bool is_rough = false;
};

/// Shows pictures with their edits, as quickly as their size allows. One thread uses it at a time.
class Previewer {
public:
    struct Order {
        QString path;
        /// What it must fit into; an empty size asks for every pixel.
        QSize size = thumbnail_size;
        uint64_t max_pixels = default_max_pixels;
        bool with_edits = true;
        /// If it is decoded already.
        std::shared_ptr<const Picture> picture = {};
        /// Of the open picture, in place of its sidecar's.
        std::optional<Stack> stack = {};
        /// A large JPEG takes a tenth of a second to decode, however small.
        bool may_be_rough = false;
    };

    explicit Previewer(ThumbnailCache& cache) : cache_(cache) {}

    Preview make(const Order& order, const std::stop_token& stop);

private:
    struct Shrunken {
        Image pixels;
        double scale;
        Metadata metadata;
    };

    Preview render(const Order& order, const std::stop_token& stop);
    std::shared_ptr<const Shrunken> shrunken(const Order& order, bool is_edited, const std::stop_token& stop);
    Edits edits_of(const Order& order, const std::stop_token& stop);

    ThumbnailCache& cache_;
    /// It is renewed when the folder changes.
    std::unique_ptr<EditFinder> finder_;
    FileVersion folder_;
    /// Of edited pictures' thumbnails, so that new edits need no decoding. The cost is in bytes.
    QCache<QString, std::shared_ptr<const Shrunken>> recent_{qsizetype{32} << 20};
};

}  // namespace warpshop
