#pragma once

#include "app/files/load.h"
#include "gpu/core/error.h"

namespace warpshop {

/// A file that breaks its format's rules. The message is the detail.
struct Damaged : Error {
    using Error::Error;
};

struct CutOff : Damaged {
    CutOff() : Damaged("it ends too early") {}
};

/// A sound file of a kind that cannot be decoded.
struct Unsupported : Error {
    explicit Unsupported(const std::string& kind) : Error(kind + " files are not supported") {}
};

/// For a library that would end the program if it ran out of memory. Throws std::bad_alloc unless so much is free.
void require_memory(size_t bytes);

/// A whole number wherever that gives the same pixels a metre: 11811 is 300.
double dpi_of_pixels_a_metre(double pixels);
quint32 pixels_a_metre(double dpi);
/// The most that fits 31 bits as pixels a metre.
inline constexpr double highest_metric_dpi = 5e7;

/// What the sample after a pixel's colours is.
enum class ExtraSample { alpha, premultiplied_alpha, other };

/// A file on its way from bytes to a picture.
struct Reading {
    QByteArray file = {};
    /// Set while `file` is only the head of a large one, in which a reader looks for a reason to refuse it.
    QIODevice* device = nullptr;
    LoadOptions options = {};
    bool wants_pixels = true;
    /// A reader that fills in the pixels' hash itself may stop there.
    bool wants_only_hash = false;

    /// As stored, before it is turned upright.
    ImageInfo info = {};
    Picture picture = {};
    /// 0 leaves it to the EXIF block.
    int orientation = 0;
    /// The samples' curve by ITU-T H.273's number, where the file states it so. HDR curves are decoded afterwards.
    int transfer = 0;

    /// Throws Error for a size beyond the limit. For as soon as a header gives one.
    void check_size(uint64_t width, uint64_t height) const;
    /// Checks the size and, if pixels are wanted, makes room for them and returns true.
    bool begin(const ImageInfo& stored);
    /// For a reader that cannot tell a size from the head of a large file. Throws CutOff.
    void require_whole_file() const;
    /// Throws Cancelled.
    void check_stop() const;

    /// These record what the picture will not hold.
    void omit(Omission::Kind kind, const QString& sentence);
    void omit_further_pages();
    void omit_gain_map();
    void omit_further_maps();
    void omit_video();
    void omit_credentials();
};

}  // namespace warpshop
