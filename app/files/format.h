#pragma once

#include <QStringList>
#include <climits>

#include "gpu/core/image_view.h"

class QIODevice;

namespace warpshop {

struct Reading;
struct Writing;

inline constexpr qsizetype any_size = INT_MAX;

/// What a format's files can hold. The sizes of metadata are in bytes.
struct Capacity {
    Depth deepest = Depth::u8;
    /// The bits that it keeps of a 16-bit sample.
    int deep_bits = 16;
    /// It holds nothing but linear light in floats, and so needs no profile.
    bool only_linear = false;
    /// An HDR photograph is saved on the PQ curve.
    bool pq = false;
    int longest_side = warpshop::longest_side;
    uint64_t pixels = any_pixels;
    bool alpha = true;
    bool gray = true;
    /// Extensions that force the picture to gray, or to colour.
    const char* gray_extension = "";
    const char* color_extension = "";
    /// Whether the format can compress with loss, and without.
    bool lossy = false;
    bool lossless = true;
    qsizetype profile = any_size;
    qsizetype exif = 0;
    qsizetype xmp = 0;
    qsizetype iptc = 0;
    /// Apart from EXIF's. 0 where the format has no resolution of its own.
    double highest_dpi = 0;
    enum class Texts { none, comment, any } texts = Texts::none;
    /// Signed samples, a scale with no unit, GeoTIFF and the descriptions that programs read. EXIF's fields are then
    /// the file's own, and not a block in it.
    bool tiff_fields = false;
    /// Bytes of samples beyond which the file gets no EXIF.
    size_t samples_beside_exif = SIZE_MAX;
};

/// All that Warpshop knows of a format. Each is defined in its file under codecs, and listed in format.cpp.
struct FileFormat {
    const char* name;
    /// Lower-case words; the first is the usual one.
    const char* saved_as;
    const char* only_opened_as = "";
    bool (*sniff)(QByteArrayView head) = nullptr;
    /// Both throw Error with the cause alone. `write` is null for a format that is only opened.
    void (*read)(Reading&) = nullptr;
    void (*write)(const Writing&, QIODevice&) = nullptr;
    Capacity capacity = {};
};

/// The format that a file's first bytes show. With its path, LibRaw is asked whether it is a RAW. Throws Error, naming
/// the kind of file where it is a known one.
const FileFormat& format_of_content(QByteArrayView head, const QString& path = {});
/// Whether a camera's RAW file is at this path, whatever its name.
bool is_raw_file(const QString& path);
bool is_named_as_raw(const QString& path);
/// Lower case and without the dot.
const QStringList& raw_extensions();
/// The format that a path's extension asks for, in any case. Throws UsageError, listing those that can be saved.
const FileFormat& format_for_saving(const QString& path);
/// Whether format_for_saving accepts the path.
bool can_save_as(const QString& path);
/// For the result of a file that cannot be saved as what it is: `jpg` for a camera's, and else `png`.
QString extension_in_place_of(const QString& path);

/// Lower case and without the dot.
QStringList openable_extensions();
/// For a file dialog: one entry a format, such as `JPEG (*.jpg *.jpeg)`. An entry's first extension is the usual one.
QStringList save_name_filters();

}  // namespace warpshop
