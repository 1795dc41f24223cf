#include "gpu/filters/common/convert.cuh"
#include "gpu/filters/common/map.cuh"
#include "gpu/filters/grayscale/formula.cuh"

namespace warpshop::filters {
namespace {

constexpr size_t conversion_slot = 7;

template <int From, int To, class Formula>
ImageView convert(cuda::Context& gpu, const char* name, const ImageView& picture, const Formula& formula) {
    const ImageInfo& info = picture.info;
    if (info.channels() == To) return picture;
    const PixelFormat format = To == 1 ? gray_format(info.depth()) : rgba_format(info.depth());
    const ImageView converted = gpu.scratch_image(conversion_slot, {info.width, info.height, format});
    visit_depth(info.depth(),
                [&]<class T>(T) { map_as<Pixel<T, From>, Pixel<T, To>>(gpu, name, picture, converted, formula); });
    return converted;
}

}  // namespace

ImageView as_rgba_picture(cuda::Context& gpu, const ImageView& picture) {
    return convert<1, 4>(gpu, "to_rgba", picture, Unchanged{});
}

ImageView as_gray_picture(cuda::Context& gpu, const ImageView& picture) {
    return convert<4, 1>(gpu, "to_gray", picture, grayscale::Formula{});
}

}  // namespace warpshop::filters
