#include <unistd.h>

#include <CLI/CLI.hpp>
#include <span>

#include "app/cli/bench.h"
#include "app/cli/options.h"
#include "gpu/bench/check.h"
#include "gpu/cuda/user_code.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

/// A kernel must not outlive a tool whose window has crashed.
constexpr unsigned most_probe_seconds = 150;

void run_on_noise(Backend& backend, const Step& step, const ImageInfo& info) {
    // A built-in kernel may use the padding of the last row. To a user's, that is outside.
    const bool is_padded = !find_variant(*step.filter, step.variant).is_users();
    const auto allocate = [&](const ImageInfo& picture) {
        return backend.allocate(backend.pitch(picture) * (picture.height - 1) +
                                (is_padded ? backend.pitch(picture) : picture.row_bytes()));
    };
    const ImageInfo result = output_info(step, info);
    const Buffer input = allocate(info);
    const Buffer output = allocate(result);
    backend.upload(make_noise(info, 1).view(), {input.get(), backend.pitch(info), info});
    backend.run(step, choose_variant(step, info, backend.processor()), {input.get(), backend.pitch(info), info},
                {output.get(), backend.pitch(result), result}, {});
    backend.finish();
}

int run_probe(const BenchRequest& request, bool awkward) {
    alarm(most_probe_seconds);
    cuda::stop_sandboxing();
    const Engine engine(request.engine);
    const ImageInfo info = noise_info(request);
    const Step& step = request.steps.front();
    // The small sizes come first, as a sanitizer takes long over a large one.
    for (const auto& [width, height] : std::span(awkward_sizes).first(awkward ? awkward_sizes.size() : 0)) {
        const ImageInfo small = with_size(info, width, height);
        if (const auto fitted = step_for_size(step, info, small)) run_on_noise(engine.backend(), *fitted, small);
    }
    run_on_noise(engine.backend(), step, info);
    return 0;
}

}  // namespace

void add_helper_commands(CLI::App& program, Command& chosen) {
    // No group hides them from the help.
    CLI::App& child = *program.add_subcommand("sandbox")->group("");
    const CLI::Option* device = child.add_option("--device-index")->required();
    const auto open_runner = [device] {
        return device->as<int>() < 0 ? sandbox::open_cpu_runner() : cuda::open_runner(device->as<int>());
    };
    child.callback([open_runner, &chosen] { chosen = [open_runner] { return sandbox::serve(open_runner); }; });

    const auto request = std::make_shared<BenchRequest>();
    CLI::App& probe = *program.add_subcommand("probe")->group("");
    probe.add_option("--size", request->size)->required();
    probe.add_option("--format", request->format);
    probe.add_flag("--alpha", request->alpha);
    const CLI::Option* awkward = probe.add_flag("--awkward");
    add_step_option(probe, request->steps)->required();
    add_device_options(probe, request->engine);
    request->engine.max_pixels = any_pixels;
    probe.callback([request, awkward, &chosen] { chosen = [=] { return run_probe(*request, awkward->count() > 0); }; });
}

}  // namespace warpshop
