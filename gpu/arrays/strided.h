#pragma once

#include "gpu/core/image_view.h"

namespace warpshop::cuda {
class Context;
}

namespace warpshop::arrays {

/// A picture in another library's array, on the host or on a device. It has no fourth sample unless it has alpha.
struct Strided {
    std::byte* data = nullptr;
    ImageInfo info = {};
    /// In samples. Each may be negative or 0.
    ptrdiff_t row_stride = 0;
    ptrdiff_t column_stride = 0;
    ptrdiff_t channel_stride = 0;

    template <class T>
    WARPSHOP_HD T* pixel(int x, int y) const {
        return reinterpret_cast<T*>(data) + y * row_stride + x * column_stride;
    }
};

/// Pictures of one size and kind.
struct Batch {
    Strided first;
    size_t count = 1;
    /// In samples.
    ptrdiff_t stride = 0;

    Strided picture(size_t index) const {
        Strided found = first;
        found.data += static_cast<ptrdiff_t>(index) * stride * first.info.sample_bytes();
        return found;
    }
};

/// 1, 3 or 4.
inline int array_channels(const ImageInfo& info) { return info.is_gray() ? 1 : info.has_alpha ? 4 : 3; }

/// Between pictures of the same size and kind in host memory.
void read_on_cpu(const Strided& array, const ImageView& picture);
void write_on_cpu(const ImageView& picture, const Strided& array);
/// The same on a device, in the order of the context's stream. The picture begins a buffer.
void read_on_gpu(cuda::Context& gpu, const Strided& array, const ImageView& picture);
void write_on_gpu(cuda::Context& gpu, const ImageView& picture, const Strided& array);

}  // namespace warpshop::arrays
