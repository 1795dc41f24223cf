#include "gpu/filters/gaussian/cpu.h"
#include "gpu/filters/unsharp/unsharp.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/unsharp/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::unsharp::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

void sharpen(const float* blurred, int count, const ImageInfo& info, float amount, float threshold, float* levels) {
    const bool has_alpha = info.has_alpha;
    const float full = info.full_scale();
    const auto is_color = hn::Gt(each_pixel(1, 1, 1, info.is_gray() ? 1 : 0), splat(0));
    for (int i = 0; i < count; i += lanes) {
        const FloatVector level = load(levels + i);
        const FloatVector detail = level - (has_alpha ? unpremultiplied(load(blurred + i), full) : load(blurred + i));
        const FloatVector excess = detail - hn::Clamp(detail, splat(-threshold), splat(threshold));
        store(hn::IfThenElse(is_color, hn::MulAdd(splat(amount), excess, level), level), levels + i);
    }
}

}  // namespace warpshop::filters::unsharp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::unsharp {

HWY_EXPORT(sharpen);

void run_cpu(const Job& job) {
    const ImageInfo& info = job.input.info;
    const auto amount = static_cast<float>(job.step.number("amount"));
    const auto threshold = static_cast<float>(job.step.number("threshold") * info.full_scale());
    gaussian::blur(job, [&](cpu::Piece piece, const float* blurred) {
        cpu::PieceLevels levels;
        cpu::read_row(job.input, piece, levels.data());
        HWY_DYNAMIC_DISPATCH(sharpen)(blurred, piece.count * info.channels(), info, amount, threshold, levels.data());
        cpu::write_row(levels.data(), job.output, piece);
    });
}

}  // namespace warpshop::filters::unsharp
#endif
