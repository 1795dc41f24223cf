#include "app/files/codecs/bands.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "gpu/core/pixel.h"

namespace warpshop {

int rows_a_band(const RowExporter& rows) {
    return static_cast<int>(std::clamp<size_t>((size_t{1} << 20U) / rows.row_bytes(), 1, rows.height()));
}

std::vector<QByteArray> encode_bands(const RowExporter& rows, const std::function<QByteArray(int, int)>& encode) {
    const int height = rows_a_band(rows);
    const int count = divide_up(rows.height(), height);
    std::vector<QByteArray> bands(count);
    // Isolated, so that a thread that waits here takes on no other picture of a batch.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(0, count, [&](int band) {
            bands[band] = encode(band * height, std::min(height, rows.height() - band * height));
        });
    });
    return bands;
}

QByteArray deflated(const QByteArray& bytes) {
    constexpr qsizetype qts_own_header = 4;
    const QByteArray stream = qCompress(bytes, deflate_level);
    if (stream.isEmpty()) throw std::bad_alloc();
    return stream.sliced(qts_own_header);
}

}  // namespace warpshop
