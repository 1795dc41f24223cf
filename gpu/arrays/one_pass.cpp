#include "gpu/arrays/one_pass.h"

#include <utility>

#include "gpu/engine/plan.h"

#ifdef WARPSHOP_HAS_CUDA
namespace warpshop::arrays {
namespace {

constexpr size_t array_alignment = 16;

bool is_dense(const Batch& batch, size_t alignment) {
    const Strided& array = batch.first;
    const int channels = array_channels(array.info);
    const auto begins_well = [&](size_t index) {
        return index >= batch.count || reinterpret_cast<uintptr_t>(batch.picture(index).data) % alignment == 0;
    };
    return (channels == 1 || array.channel_stride == 1) && array.column_stride == channels &&
           array.row_stride == ptrdiff_t{array.info.width} * channels && begins_well(0) && begins_well(1);
}

/// The pictures begin as buffers do, and their rows need no padding; see cuda::device_pitch.
bool suits_kernels(const Batch& batch) {
    constexpr size_t buffer_alignment = 256;
    const ImageInfo& info = batch.first.info;
    return array_channels(info) != 3 && is_dense(batch, buffer_alignment) && info.width % 8 == 0 &&
           info.row_bytes() % 32 == 0;
}

/// See ForArrays.
bool suits_array_kernels(const Batch& batch) {
    return is_dense(batch, array_alignment) && batch.first.info.width % 8 == 0;
}

/// The three planes of a colour picture.
Batch planes_of(Strided picture) {
    picture.info.format = gray_format(picture.info.depth());
    const ptrdiff_t stride = std::exchange(picture.channel_stride, 1);
    return {picture, 3, stride};
}

std::optional<Pass> only_pass(const Stack& stack, const ImageInfo& source) {
    Plan plan = make_plan(stack, source, Processor::cuda);
    if (plan.size() != 1) return std::nullopt;
    // Other variants may ask more of their memory, or run on the CPU.
    const auto* step = std::get_if<Step>(&plan.front().work);
    if (step != nullptr && step->variant != fastest_variant(*step->filter, Processor::cuda).id) return std::nullopt;
    return std::move(plan.front());
}

void run_pass(Backend& gpu, const Pass& pass, const Batch& source, const Batch& result, bool (*suits)(const Batch&)) {
    const auto buffer_for = [&](const Batch& batch) {
        return suits(batch) ? Buffer() : gpu.allocate(gpu.pitch(batch.first.info) * batch.first.info.height);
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

bool run_packed(Backend& gpu, const Step& step, const Batch& source, const Batch& result) {
    const auto run = step.filter->for_arrays.run_packed;
    if (run == nullptr || !suits_array_kernels(source) || !is_dense(result, array_alignment)) return false;
    const auto view_of = [](const Strided& array) {
        return ImageView{array.data, static_cast<size_t>(array.row_stride) * array.info.sample_bytes(), array.info};
    };
    for (size_t index = 0; index < source.count; ++index) {
        if (!run({view_of(source.picture(index)), view_of(result.picture(index)), step, gpu.gpu()})) return false;
    }
    return true;
}

bool run_planes(Backend& gpu, const Stack& stack, const Step& step, const Batch& source, const Batch& result) {
    const auto keeps_apart = step.filter->for_arrays.keeps_planes_apart;
    const Batch planes = planes_of(source.first);
    if (keeps_apart == nullptr || !keeps_apart(step, source.first.info) || !suits_array_kernels(planes)) return false;
    const std::optional<Pass> pass = only_pass(stack, planes.first.info);
    for (size_t index = 0; pass && index < source.count; ++index)
        run_pass(gpu, *pass, planes_of(source.picture(index)), planes_of(result.picture(index)), suits_array_kernels);
    return pass.has_value();
}

}  // namespace

bool run_one_pass(Backend& gpu, const Stack& stack, const Batch& source, const Batch& result) {
    const std::optional<Pass> pass = only_pass(stack, source.first.info);
    if (!pass) return false;
    const auto* step = std::get_if<Step>(&pass->work);
    if (step != nullptr && array_channels(pass->input) == 3 && pass->input.format == pass->output.format &&
        (run_packed(gpu, *step, source, result) || run_planes(gpu, stack, *step, source, result)))
        return true;
    if (!suits_kernels(source) && !suits_kernels(result)) return false;
    run_pass(gpu, *pass, source, result, suits_kernels);
    return true;
}

}  // namespace warpshop::arrays
#endif
