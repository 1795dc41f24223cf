#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "gpu/arrays/strided.h"
#include "gpu/core/pixel.h"

namespace warpshop::arrays {
namespace {

/// Calls `visit(kind, y, column_stride, channel_stride)` on all threads. The strides of the usual layouts come as
/// constants, which lets the compiler use vectors.
template <class Visit>
void for_each_array_row(const Strided& array, const Visit& visit) {
    constexpr int least_pixels = 1 << 16;
    const tbb::blocked_range<int> all(0, array.info.height, divide_up(least_pixels, array.info.width));
    visit_kind(array.info, [&]<class K>(K kind) {
        const std::integral_constant<ptrdiff_t, 1> one;
        const auto visit_rows = [&](const tbb::blocked_range<int>& rows) {
            for (int y = rows.begin(); y < rows.end(); ++y) {
                if (array.column_stride == K::planes && array.channel_stride == 1) {
                    visit(kind, y, std::integral_constant<ptrdiff_t, K::planes>(), one);
                } else if (array.column_stride == 1) {
                    visit(kind, y, one, array.channel_stride);
                } else {
                    visit(kind, y, array.column_stride, array.channel_stride);
                }
            }
        };
        if (!all.is_divisible()) return visit_rows(all);
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(all, visit_rows); });
    });
}

}  // namespace

void read_on_cpu(const Strided& array, const ImageView& picture) {
    for_each_array_row(array, [&]<class K>(K, int y, auto column_stride, auto channel_stride) {
        using Sample = typename K::Sample;
        const Sample* __restrict from = array.pixel<Sample>(0, y);
        auto* __restrict to = picture.row<Sample>(y);
        for (ptrdiff_t x = 0, width = picture.info.width; x < width; ++x) {
            for (int channel = 0; channel < K::channels; ++channel) {
                to[x * K::channels + channel] = channel < K::planes ? from[x * column_stride + channel * channel_stride]
                                                                    : static_cast<Sample>(full_scale<Sample>);
            }
        }
    });
}

void write_on_cpu(const ImageView& picture, const Strided& array) {
    for_each_array_row(array, [&]<class K>(K, int y, auto column_stride, auto channel_stride) {
        using Sample = typename K::Sample;
        const Sample* __restrict from = picture.row<Sample>(y);
        auto* __restrict to = array.pixel<Sample>(0, y);
        for (ptrdiff_t x = 0, width = picture.info.width; x < width; ++x) {
            for (int channel = 0; channel < K::planes; ++channel)
                to[x * column_stride + channel * channel_stride] = from[x * K::channels + channel];
        }
    });
}

}  // namespace warpshop::arrays
