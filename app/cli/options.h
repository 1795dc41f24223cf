#pragma once

#include <QStringList>
#include <cstdint>
#include <functional>
#include <vector>

#include "gpu/engine/engine.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11 chose it.
class App;
class Option;
}  // namespace CLI

namespace warpshop {

/// What the chosen subcommand does once every argument is read. It returns the exit status, or throws:
/// main prints the message and exits with 2 for a UsageError and 1 for anything else.
using Command = std::function<int()>;

/// A file's name as the user typed it. Throws UsageError if it is not UTF-8.
QString path_argument(const std::string& argument);
/// The same, but a name that is not UTF-8 fails only when its turn comes.
QString batch_input(const std::string& argument);

/// Takes 1 to `most`.
CLI::Option* add_whole_number_option(CLI::App& subcommand, const std::string& name, double most,
                                     const std::function<void(uint64_t)>& set, const std::string& help);
/// `--load FILE`. It installs these files and the user's folder, for the options that are added after it.
void add_load_option(CLI::App& subcommand, const std::function<void(const QStringList&)>& loaded = {});
/// `-f STEP`, any number of times, and `--load`.
CLI::Option* add_step_option(CLI::App& subcommand, std::vector<Step>& steps);
/// `--device` and `--device-memory`.
void add_device_options(CLI::App& subcommand, EngineOptions& engine);
void add_max_pixels_option(CLI::App& subcommand, uint64_t& max_pixels);

/// Adds the subcommand, whose callback sets `chosen`. Defined beside the rest of `bench`.
void add_bench_command(CLI::App& program, Command& chosen);
/// `sandbox` and `probe`, which only Warpshop itself runs.
void add_helper_commands(CLI::App& program, Command& chosen);

}  // namespace warpshop
