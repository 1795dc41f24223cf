#pragma once

#include <set>

#include "app/batch/treated_picture.h"
#include "app/recipe/edits.h"

namespace warpshop {

/// A picture as a window shows it, which counts in place of its file and its sidecar.
struct OpenPicture {
    QString path;
    std::shared_ptr<const Picture> picture;
    Stack stack;
};

/// One picture's way from its file to its result, in `apply`, `batch` and Export alike. Call the stages in their order.
/// Each throws Error, and nothing is written before the last.
class PictureJob {
public:
    /// Settles the steps, and refuses what can be refused before the picture is decoded. `open` may be null.
    PictureJob(QString input, QString output, Treatment treatment, EditFinder& finder, const OpenPicture* open,
               std::stop_token stop);

    const ImageInfo& source() const { return source_; }
    /// All that the picture goes through. Loading renews it, with what the file says.
    const Stack& stack() const { return stack_; }

    /// Throws what saving would, where that can be told before the work.
    void check_output() const;
    /// With `hashes`, it returns the whole fingerprint.
    Fingerprint load(bool defers_jpeg, bool hashes = false);
    /// Between loading and filtering.
    size_t held_bytes() const {
        const Picture& picture = picture_.value();
        return picture.deferred ? static_cast<size_t>(picture.deferred->file.size()) : source_.bytes();
    }
    void filter(Engine& engine);
    QStringList losses() const { return treated_.value().losses(); }
    /// Edits that go into the picture's own file leave its sidecar.
    void save(bool overwrites);

    /// Those that have come up since the last call.
    QStringList take_warnings() { return std::exchange(warnings_, {}); }

private:
    Stack own_stack(const Edits& edits);
    bool replaces_input() const { return is_same_file(input_, output_); }

    QString input_;
    QString output_;
    Treatment treatment_;
    std::stop_token stop_;
    /// Of the file that the edits were found for.
    FileVersion version_;
    ImageInfo source_;
    Stack stack_;
    /// The edits that the stack holds, and the ids of the steps that have come straight from them.
    Sidecar applied_;
    std::set<uint64_t> own_steps_;
    std::optional<Picture> picture_;
    std::optional<TreatedPicture> treated_;
    QStringList warnings_;
};

}  // namespace warpshop
