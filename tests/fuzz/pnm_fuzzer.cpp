#include <cstdlib>

#include "app/files/codecs/reading.h"

/// A PNM file is an error, or a picture of no more pixels than the file has bits.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    Reading reading{.file = QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray()};
    try {
        format_for_saving("a.pnm").read(reading);
    } catch (const Error&) {
        return 0;
    }
    if (reading.picture.image.info().pixels() > 8 * size) std::abort();
    return 0;
}
