#include <cstdlib>

#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"
#include "app/files/metadata/xmp.h"

/// Any bytes are taken for each kind of metadata. What is revised can be read again, and says that it is upright.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    const QByteArray bytes = QByteArray::fromRawData(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size));
    const Revision revision{.width = 3, .height = 2, .x_dpi = 72.5, .y_dpi = 300, .without_location = size % 2 == 0};
    if (const auto exif = revise_exif(bytes, revision)) {
        if (exif_orientation(*exif) != 1 || !revise_exif(*exif, revision)) std::abort();
    }
    if (const auto iptc = revise_iptc(bytes, revision)) {
        if (iptc_of_photoshop_segment(photoshop_segment(*iptc)) != *iptc) std::abort();
    }
    exif_of_tiff(bytes);
    iptc_of_photoshop_segment(bytes);
    revise_xmp(bytes, revision);
    return 0;
}
