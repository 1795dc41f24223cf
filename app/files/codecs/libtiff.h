#pragma once

#include <tiffio.h>

#include <QIODevice>

#include "app/files/owned.h"

namespace warpshop {

/// libtiff's handle on an open device, which must outlive it.
class TiffFile {
public:
    /// The mode is TIFFOpen's. Throws Damaged.
    TiffFile(QIODevice& device, const char* mode);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_.get(); }
    /// Throws Damaged with libtiff's last error.
    void check(bool succeeded) const;

    /// Of the current directory. `T` must be the type that libtiff gives for the tag.
    template <class T = uint16_t>
    T value(uint32_t tag, T otherwise = {}) const {
        TIFFGetField(get(), tag, &otherwise);
        return otherwise;
    }

    template <class... Values>
    void set(uint32_t tag, Values... values) const {
        check(TIFFSetField(get(), tag, values...) == 1);
    }

private:
    std::string error_;
    Owned<TIFF, TIFFClose> tiff_;
};

}  // namespace warpshop
