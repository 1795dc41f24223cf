#include <unistd.h>

#include <CLI/CLI.hpp>

#include "app/cli/bench.h"
#include "app/cli/options.h"
#include "gpu/bench/trials.h"
#include "gpu/core/error.h"
#include "gpu/cuda/user_code.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

/// A kernel must not outlive a tool whose window has crashed.
constexpr unsigned most_probe_seconds = 150;

void run_on_noise(Backend& backend, const Step& step, const ImageInfo& info) {
    // Any kernel may read the padding of the last row. Only a built-in one may write it.
    const ImageInfo result = output_info(step, info);
    const bool is_users = find_variant(*step.filter, step.variant).is_users();
    const Buffer input = backend.allocate(backend.pitch(info) * info.height);
    const Buffer output = backend.allocate(backend.pitch(result) * (result.height - 1) +
                                           (is_users ? result.row_bytes() : backend.pitch(result)));
    backend.upload(make_noise(info, 1).view(), {input.get(), backend.pitch(info), info});
    backend.run(step, choose_variant(step, info, backend.processor()), {input.get(), backend.pitch(info), info},
                {output.get(), backend.pitch(result), result}, {});
    backend.finish();
}

int run_probe(const BenchRequest& request, bool has_trials) {
    alarm(most_probe_seconds);
    cuda::stop_sandboxing();
    const Engine engine(request.engine);
    const ImageInfo info = noise_info(request);
    const Step& step = request.steps.front();
    // The small sizes come first, as a sanitizer takes long over a large one.
    for (const auto make_trials : {size_trials, watched_trials}) {
        for (const Trial& trial : has_trials ? make_trials(step, info) : std::vector<Trial>()) {
            try {
                run_on_noise(engine.backend(), trial.step, trial.input);
            } catch (const UsageError&) {
                continue;  // The verdict says what it cannot be built or launched for.
            }
        }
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
    const CLI::Option* trials = probe.add_flag("--trials");
    add_step_option(probe, request->steps)->required();
    add_device_options(probe, request->engine);
    request->engine.max_pixels = any_pixels;
    probe.callback([request, trials, &chosen] { chosen = [=] { return run_probe(*request, trials->count() > 0); }; });
}

}  // namespace warpshop
