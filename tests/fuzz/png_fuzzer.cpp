#include <cstdlib>

#include "app/files/codecs/png_chunks.h"

/// A PNG file's chunks are an error, or metadata that can be written as chunks again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    // A fuzzer rarely gets a checksum right, and only the pixels' is checked.
    Reading reading{.file = QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray(),
                    .wants_pixels = size % 8 == 0};
    try {
        survey_png_chunks(reading);
        const Metadata& metadata = reading.picture.metadata;
        Reading again{.file = reading.file.first(8) +
                              png_metadata_chunks({.xmp = metadata.xmp, .texts = metadata.texts}) +
                              make_chunk("IEND", {})};
        survey_png_chunks(again);
        if (again.picture.metadata.xmp != metadata.xmp || again.picture.metadata.texts.size() != metadata.texts.size())
            std::abort();
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
