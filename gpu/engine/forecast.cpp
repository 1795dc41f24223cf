#include "gpu/engine/forecast.h"

#include <tbb/info.h>

#include <algorithm>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/cpu/backend.h"
#include "gpu/engine/level.h"
#include "gpu/engine/pipeline.h"
#include "gpu/engine/variant_choice.h"
#include "gpu/select/finder.h"

namespace warpshop {
namespace {

/// Times the step on a patch of its input, and scales that to the whole.
double cpu_milliseconds(const Step& step, const ImageInfo& input, const std::stop_token& stop) {
    constexpr double patch_pixels = 1 << 17;
    // Of each side, so that the trial is a small part of the job on a small picture too.
    constexpr double largest_factor = 0.25;
    const double factor = std::min(largest_factor, std::sqrt(patch_pixels / static_cast<double>(input.pixels())));
    const ImageInfo patch = with_size(input, static_cast<int>(std::ceil(input.width * factor)),
                                      static_cast<int>(std::ceil(input.height * factor)));
    const std::unique_ptr<Backend> cpu = cpu::open_backend();
    double milliseconds = 0;
    try {
        const Plan plan = make_plan({{step_for_patch(step, factor)}}, patch, Processor::cpu);
        Pipeline pipeline(*cpu, {});
        pipeline.load(std::make_shared<const Image>(make_noise(patch, 1)));
        Graph graph;
        for (const PassTiming& pass : pipeline.get(graph, plan, {}, stop).passes) {
            milliseconds += pass.timing.milliseconds;
        }
    } catch (const UsageError&) {
        // A sliver at the picture's edge can miss the patch, and costs next to nothing.
        return 0;
    }
    return milliseconds / (factor * factor);
}

bool cpu_ends_within(double milliseconds, const ImageInfo& source, const Stack& stack, const std::stop_token& stop) {
    ImageInfo info = with_depth(source, working_depth(stack, source));
    for (const Step& step : stack.steps) {
        if (!step.enabled) continue;
        milliseconds -= cpu_milliseconds(step, info, stop);
        if (milliseconds <= 0) return false;
        info = output_info(step, info);
    }
    return true;
}

}  // namespace

bool cpu_is_sooner(const ImageInfo& source, const Stack& stack, size_t pictures, const std::stop_token& stop) {
    constexpr double cuda_start_milliseconds = 400;
    constexpr double bus_bytes_per_millisecond = 8e6;
    if (names_variant_on(stack.steps, Processor::cuda) || sam::lacks_outlines(stack.steps)) return false;
    // Compiling it for the CPU takes as long as starting CUDA.
    if (std::ranges::any_of(working_steps(stack.steps), [](const Step& step) { return step.filter->is_users(); }))
        return false;

    const auto moved_bytes = static_cast<double>(source.bytes() + result_info(stack, source).bytes());
    // In a batch the bus works while other pictures are decoded, and only the copying takes the cores' time. Cores that
    // copy at once each get about half as far.
    const double movers =
        std::max(std::min<double>(static_cast<double>(pictures), tbb::info::default_concurrency()) / 2, 1.0);
    const double gpu_milliseconds = cuda_start_milliseconds / static_cast<double>(std::max<size_t>(pictures, 1)) +
                                    moved_bytes / (bus_bytes_per_millisecond * movers);
    // The first estimate also pays for starting the threads.
    constexpr int attempts = 2;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (cpu_ends_within(gpu_milliseconds, source, stack, stop)) return true;
    }
    return false;
}

}  // namespace warpshop
