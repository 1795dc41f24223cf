#include <CLI/CLI.hpp>

#include "app/cli/bench.h"
#include "app/cli/options.h"

namespace warpshop {

void add_bench_command(CLI::App& program, Command& chosen) {
    const auto request = std::make_shared<BenchRequest>();
    CLI::App& bench = *program.add_subcommand("bench", "Time each step on its own, and check its result");
    CLI::Option* input = bench.add_option("IN", request->input, "The picture to time the steps on")->type_name("FILE");
    CLI::Option* size =
        bench.add_option("--size", request->size, "Use seeded noise of this size")->type_name("WxH")->excludes(input);
    bench.add_option("--format", request->format, "The pixel format of the noise")
        ->check(CLI::IsMember({"gray8", "gray16", "gray32f", "rgba8", "rgba16", "rgba32f"}))
        ->capture_default_str()
        ->needs(size);
    bench.add_flag("--alpha", request->alpha, "Give the noise real alpha")->needs(size);
    CLI::Option* steps = add_step_option(bench, request->steps);
    CLI::Option* variants =
        bench.add_option("--variants", request->variants, "The variants to race; by default the step's own")
            ->type_name("all|A,B");
    CLI::Option* sweep = bench
                             .add_option("--sweep", request->sweep,
                                         "Race at several values of a parameter, threads, blocks or a constant")
                             ->type_name("NAME=A,B,C|NAME=A..Z");
    CLI::Option* tune =
        bench.add_flag("--tune", request->tune, "Race every combination of your variant's constants")->excludes(sweep);
    CLI::Option* cache = bench.add_option("--cache", request->cache, "Empty the cache before each run, or not")
                             ->check(CLI::IsMember({"cold", "hot", "both"}))
                             ->capture_default_str();
    bench.add_option("--seconds", request->seconds, "The time budget of each variant")->capture_default_str();
    bench.add_flag("--kernels", request->kernels, "Add a row for each launch");
    bench.add_option("--csv", request->csv, "Write the figures to this file too")->type_name("FILE");
    bench.add_flag("--explain", request->explain, "Say what limits each variant, and what to try")->excludes(sweep);
    bench.add_flag("--profile", request->profile, "The same, with Nsight Compute's counters")->excludes(sweep);
    bench.add_option("--replay", request->replay, "Repeat the measurements of a CSV")
        ->type_name("FILE")
        ->excludes(steps, size, variants, sweep, tune, cache);
    add_device_options(bench, request->engine);
    add_max_pixels_option(bench, request->engine.max_pixels);
    bench.callback([request, &chosen] { chosen = [request] { return run_bench(*request); }; });
}

}  // namespace warpshop
