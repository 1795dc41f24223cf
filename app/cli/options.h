#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "app/batch/device_choice.h"
#include "gpu/core/step.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace warpshop {

/// What the chosen subcommand does once every argument is read. It returns the exit status, or throws:
/// main prints the message and exits with 2 for a UsageError and 1 for anything else.
using Command = std::function<int()>;

/// `-f STEP`, any number of times.
CLI::Option* add_step_option(CLI::App& subcommand, std::vector<Step>& steps);
/// `--device` and `--device-memory`.
void add_device_options(CLI::App& subcommand, DeviceChoice& device);
void add_max_pixels_option(CLI::App& subcommand, uint64_t& max_pixels);

/// Adds the subcommand, whose callback sets `chosen`. Defined beside the rest of `bench`.
void add_bench_command(CLI::App& program, Command& chosen);

}  // namespace warpshop
