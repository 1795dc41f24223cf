#pragma once

#include "gpu/filters/common/gather.cuh"

namespace warpshop::filters::box {

struct Window {
    int radius;
    Border border;
};

inline Window window_of(const Step& step) { return {step.integer("radius"), step.choice<Border>("border")}; }

/// The first scratch slot that a pass may use; slot 0 holds the picture between iterations.
inline constexpr size_t pass_slot = 1;

/// Calls `pass(input, output, window)` once an iteration, taking turns so that the last one writes the job's output.
template <class Pass>
void iterate(const Job& job, Pass pass) {
    const Window window = window_of(job.step);
    if (window.radius == 0) return gather(*job.gpu, "copy", job.input, job.output, Shift{0, 0});

    const int iterations = job.step.integer("iterations");
    const ImageView spare = iterations > 1 ? job.gpu->scratch_image(0, job.output.info) : job.output;
    ImageView input = job.input;
    for (int remaining = iterations; remaining > 0; --remaining) {
        const ImageView& output = remaining % 2 == 1 ? job.output : spare;
        pass(input, output, window);
        input = output;
    }
}

/// One pass of `tuned`, for a float picture.
void blur_floats(cuda::Context& gpu, const ImageView& input, const ImageView& output, const Window& window);
/// One pass of the `rolling` variant.
void roll(cuda::Context& gpu, const Step& step, const ImageView& input, const ImageView& output, const Window& window);

/// Room for a sum of type Line at each pixel.
template <class Line>
ImageView line_sums(cuda::Context& gpu, const ImageInfo& image) {
    const size_t pitch = sizeof(Line) * image.width;
    return {gpu.scratch(pass_slot, pitch * image.height), pitch, image};
}

}  // namespace warpshop::filters::box
