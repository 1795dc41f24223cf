#pragma once

#include <QByteArray>
#include <QStringList>
#include <array>
#include <memory>
#include <optional>

#include "app/files/file_version.h"
#include "gpu/core/affine.h"
#include "gpu/core/image.h"

namespace warpshop {

struct Capture;
struct Exif;
struct FileFormat;

/// How many pixels make an inch, each way; 0 where the file does not say.
struct Resolution {
    double x = 0;
    double y = 0;
    /// Then it is pixels a unit that the description names, or only their shape.
    bool lacks_unit = false;

    bool is_known() const { return x > 0 && y > 0; }
    friend bool operator==(const Resolution&, const Resolution&) = default;
};

/// A PNG's keyword and text, or a comment.
struct NamedText {
    QString name;
    QString text;
};

/// Something in a file that its Picture does not hold, and so no save can keep.
struct Omission {
    enum class Kind { pages, content, tags };
    Kind kind;
    QString sentence;
};

/// Tells one picture from another. Both parts are lower-case hexadecimal, or empty where they are not known.
struct Fingerprint {
    /// SHA-256, which holds whatever becomes of the decoders.
    QString file = {};
    /// XXH3-128 of the upright pixels, or of a RAW's sensor data, which holds whatever becomes of the metadata.
    QString pixels = {};

    bool is_known() const { return !file.isEmpty() || !pixels.isEmpty(); }
    bool matches(const Fingerprint& other) const {
        return (!file.isEmpty() && file == other.file) || (!pixels.isEmpty() && pixels == other.pixels);
    }
    friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

/// The file that a picture was opened from, as it was then.
struct Origin {
    /// Empty for a picture that came from no file.
    QString path = {};
    FileVersion version = {};
    const FileFormat* format = nullptr;
    /// Where it was asked for.
    Fingerprint fingerprint = {};
    /// The file holds it turned or mirrored.
    bool is_turned = false;
    /// As it was opened.
    ImageInfo info = {};
    /// Its integers are held from the lowest up, so that zero is mid-gray.
    bool signed_samples = false;
    /// Its format has its own statement of the colours, which counts before the EXIF's.
    bool states_colors = false;
    /// Its floats measure a scene's light and may pass white, as a RAW, an EXR or an HDR photograph's do.
    bool holds_light = false;
    /// Of such light: x and y of red, green, blue and white.
    std::optional<std::array<float, 8>> chromaticities = {};
    /// Of a RAW or an HDR photograph, whose steps must be `completed` with it.
    std::shared_ptr<const Capture> capture = {};
    bool lossy = false;
    /// 1 to 100, or 0 where the file does not show it.
    int quality = 0;
    QList<Omission> omissions = {};
};

/// What a file holds beside its pixels. Cheap to copy; a member is empty where the file has none.
struct Metadata {
    /// ICC. A picture without one is sRGB.
    QByteArray profile = {};
    std::shared_ptr<const Exif> exif = {};
    QByteArray xmp = {};
    QByteArray iptc = {};
    QList<NamedText> texts = {};
    Resolution resolution = {};
    /// The pixels are no longer where the file had them, so what the metadata says of places in it is false.
    bool reframed = false;
    /// From a place in the picture to that in the upright original.
    Affine to_source = {};
    /// A step has hidden a part, which the metadata may still describe.
    bool has_hidden_part = false;
    /// The plan has converted the pixels from the profile already.
    bool is_in_srgb = false;
    Origin origin = {};
};

/// A JPEG file that is known to be sound, and is yet to be decoded.
struct DeferredJpeg {
    QByteArray file;
    int orientation = 1;
    /// It has an oddity, such as stray bytes, that another decoder may take differently.
    bool needs_libjpeg = false;
};

/// An opened file, turned upright.
struct Picture {
    Image image;
    Metadata metadata;
    /// Sentences for the user on how it was read, such as that its profile is damaged.
    QStringList notes;
    /// If there is one, `image` has its size and format, but no pixels.
    std::optional<DeferredJpeg> deferred = {};

    /// With those on what was left behind.
    QStringList all_notes() const {
        QStringList all = notes;
        for (const Omission& omission : metadata.origin.omissions) all += omission.sentence;
        return all;
    }
};

/// Another picture over the same pixels, which it keeps alive.
inline Picture sharing_pixels(const std::shared_ptr<const Picture>& picture) {
    return {Image(picture->image.info(), Buffer(picture->image.view().data, [picture](std::byte*) {})),
            picture->metadata, picture->notes};
}

}  // namespace warpshop
