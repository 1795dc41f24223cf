#pragma once

#include "app/files/codecs/row_exporter.h"
#include "app/files/save.h"

namespace warpshop {

enum class Recolored;
struct Revision;

/// How a picture goes into a file, and what does not. Every loss that a user is told of is found here.
class SavePlan {
public:
    /// Throws UsageError for the extension, and for options that the format cannot meet.
    SavePlan(const QString& path, const ImageInfo& info, const Metadata& original, const SaveOptions& options);

    const FileFormat& format() const { return format_; }
    const RowLayout& layout() const { return layout_; }
    const Compression& compression() const { return compression_; }
    /// Only what the format holds, and what is true of the picture.
    const Metadata& metadata() const { return metadata_; }
    const QStringList& losses() const { return losses_; }
    /// The profile to convert the pixels to: because it was asked for, or because only then does the file look like the
    /// canvas in any program. Empty where they stay as they are.
    const QByteArray& new_profile() const { return new_profile_; }

private:
    void choose_layout(const QString& extension, const ImageInfo& info);
    void choose_compression(const SaveOptions& options, bool replaces_original);
    Recolored choose_profile(const SaveOptions& options);
    void choose_blocks(const Revision& revision);
    void choose_texts(const Revision& revision);
    void choose_resolution();
    void name_omissions(const SaveOptions& options);
    void name_recompression();
    /// False, with the loss named, unless the format has room for so many bytes.
    bool fits(const char* kind, qsizetype size, qsizetype room);

    const FileFormat& format_;
    const Capacity& capacity_;
    RowLayout layout_;
    Compression compression_;
    QByteArray new_profile_;
    Metadata metadata_;
    QStringList losses_;
};

}  // namespace warpshop
