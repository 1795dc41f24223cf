#include <cstdlib>

#include "app/files/codecs/reading.h"

/// A BMP file is an error, or a picture within the limit.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    constexpr uint64_t most_pixels = 100'000;
    Reading reading{.file = QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray(), .options = {most_pixels}};
    const FileFormat& format = format_for_saving("a.bmp");
    try {
        if (!format.sniff(reading.file)) return 0;
        format.read(reading);
    } catch (const Error&) {
        return 0;
    }
    const size_t pixels = reading.picture.image.info().pixels();
    if (pixels == 0 || pixels > most_pixels) std::abort();
    return 0;
}
