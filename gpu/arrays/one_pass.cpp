#include "gpu/arrays/one_pass.h"

#include <algorithm>
#include <utility>

#include "gpu/engine/plan.h"

#ifdef WARPSHOP_HAS_CUDA
namespace warpshop::arrays {
namespace {

/// The pictures begin as buffers do, and their rows need no padding; see cuda::device_pitch.
bool suits_kernels(const Batch& batch) {
    constexpr size_t buffer_alignment = 256;
    const Strided& array = batch.first;
    const ImageInfo& info = array.info;
    const bool is_dense = array_channels(info) == info.channels() && (info.is_gray() || array.channel_stride == 1) &&
                          array.column_stride == info.channels() && array.row_stride == info.width * info.channels();
    const auto begins_well = [&batch](size_t index) {
        return index >= batch.count || reinterpret_cast<uintptr_t>(batch.picture(index).data) % buffer_alignment == 0;
    };
    return is_dense && info.width % 8 == 0 && info.row_bytes() % 32 == 0 && begins_well(0) && begins_well(1);
}

/// The three planes of a colour picture.
Batch planes_of(Strided picture) {
    picture.info.format = gray_format(picture.info.depth());
    const ptrdiff_t stride = std::exchange(picture.channel_stride, 1);
    return {picture, 3, stride};
}

/// Whether each plane alone gives the bytes that it has in the colour result. A rotation's would not, as its positions
/// round by the tile, whose size follows the format.
bool keeps_planes_apart(const Step& step) { return step.filter->id == "resize"; }

std::optional<Pass> only_pass(const Stack& stack, const ImageInfo& source) {
    Plan plan = make_plan(stack, source, Processor::cuda);
    if (plan.size() != 1) return std::nullopt;
    // Other variants may ask more of their memory, or run on the CPU.
    const auto* step = std::get_if<Step>(&plan.front().work);
    if (step != nullptr && step->variant != fastest_variant(*step->filter, Processor::cuda).id) return std::nullopt;
    return std::move(plan.front());
}

void run_pass(Backend& gpu, const Pass& pass, const Batch& source, const Batch& result) {
    const auto buffer_for = [&gpu](const Batch& batch) {
        return suits_kernels(batch) ? Buffer() : gpu.allocate(gpu.pitch(batch.first.info) * batch.first.info.height);
    };
    const auto view_of = [&gpu](const Buffer& buffer, const Strided& array, const ImageInfo& info) {
        return buffer ? ImageView{buffer.get(), gpu.pitch(info), info} : ImageView{array.data, info.row_bytes(), info};
    };
    const Buffer source_copy = buffer_for(source);
    const Buffer result_copy = buffer_for(result);
    for (size_t index = 0; index < source.count; ++index) {
        const ImageView input = view_of(source_copy, source.picture(index), pass.input);
        const ImageView output = view_of(result_copy, result.picture(index), pass.output);
        if (source_copy) read_on_gpu(*gpu.gpu(), source.picture(index), input);
        start_pass(pass, std::nullopt, gpu, {&input, 1}, output, {});
        if (result_copy) write_on_gpu(*gpu.gpu(), output, result.picture(index));
    }
}

}  // namespace

bool run_one_pass(Backend& gpu, const Stack& stack, const Batch& source, const Batch& result) {
    if (suits_kernels(source) || suits_kernels(result)) {
        const std::optional<Pass> pass = only_pass(stack, source.first.info);
        if (pass) run_pass(gpu, *pass, source, result);
        return pass.has_value();
    }
    const Batch planes = planes_of(source.first);
    if (array_channels(source.first.info) != 3 || array_channels(result.first.info) != 3 || !suits_kernels(planes) ||
        !std::ranges::all_of(stack.steps, keeps_planes_apart))
        return false;
    const std::optional<Pass> pass = only_pass(stack, planes.first.info);
    for (size_t index = 0; pass && index < source.count; ++index)
        run_pass(gpu, *pass, planes_of(source.picture(index)), planes_of(result.picture(index)));
    return pass.has_value();
}

}  // namespace warpshop::arrays
#endif
