#include "app/files/codecs/libvips.h"

#include <QtEndian>

namespace warpshop {

void read_gif(Reading& reading) {
    const QByteArrayView bytes = reading.bytes();
    if (bytes.size() < 10) throw CutOff();
    // The decoder makes room for the picture as it reads the header. It replaces a size of 0 with the first frame's.
    const auto side = [&](int offset) { return std::max<int>(qFromLittleEndian<quint16>(bytes.data() + offset), 1); };
    reading.check_size(side(6), side(8));
    read_vips_pixels(open_with_vips("gifload_source", reading), reading);
}

}  // namespace warpshop
