#include <cstdlib>
#include <vector>

#include "app/files/codecs/codecs.h"

/// A PNM file is an error, or a picture of no more pixels than the file has bits.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    std::vector<char> file(data, data + size);
    Reading reading{.file = file};
    try {
        read_pnm(reading);
    } catch (const Error&) {
        return 0;
    }
    if (reading.picture.image.info().pixels() > 8 * size) std::abort();
    return 0;
}
