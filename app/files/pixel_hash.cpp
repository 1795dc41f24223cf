#include "app/files/pixel_hash.h"

#include <xxhash.h>

#include <array>

#include "app/files/owned.h"

namespace warpshop {

QString pixel_hash(const ImageView& pixels, int orientation) {
    const ImageInfo& info = pixels.info;
    const Owned<XXH3_state_t, XXH3_freeState> state(XXH3_createState());
    if (!state) throw std::bad_alloc();
    XXH3_128bits_reset(state.get());
    const std::array<int32_t, 5> shape{info.width, info.height, info.channels(), info.sample_bytes(), orientation};
    XXH3_128bits_update(state.get(), shape.data(), sizeof shape);
    for (int y = 0; y < info.height; ++y) XXH3_128bits_update(state.get(), pixels.row(y), info.row_bytes());
    XXH128_canonical_t hash{};
    XXH128_canonicalFromHash(&hash, XXH3_128bits_digest(state.get()));
    return QByteArrayView(hash.digest, sizeof hash.digest).toByteArray().toHex();
}

}  // namespace warpshop
