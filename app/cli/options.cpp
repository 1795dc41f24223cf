#include "app/cli/options.h"

#include <CLI/CLI.hpp>

#include "app/cli/console.h"
#include "app/files/load.h"
#include "app/kernels/user_catalogue.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/filters/registry.h"

namespace warpshop {

QString batch_input(const std::string& argument) {
    const QString path = decoded_name(argument);
    if (path.isEmpty()) throw UsageError("a file's name is empty");
    // To Qt, a leading colon means a resource inside the program.
    return path.startsWith(':') ? "./" + path : path;
}

QString path_argument(const std::string& argument) {
    QString path = batch_input(argument);
    if (QString::fromStdString(argument).toStdString() != argument)
        throw UsageError(path.toStdString() + ": the name is not UTF-8; rename it");
    return path;
}

CLI::Option* add_whole_number_option(CLI::App& subcommand, const std::string& name, double most,
                                     const std::function<void(uint64_t)>& set, const std::string& help) {
    // Read as a filter's parameter is: 010 is ten, and 2e9 is a number.
    const Parameter number{.id = name, .label = {}, .help = {}, .type = ParameterType::integer, .min = 1, .max = most};
    const auto read = [number, set](const std::string& text) {
        set(static_cast<uint64_t>(std::get<double>(parse_value(number, text))));
    };
    return subcommand.add_option_function<std::string>(name, read, help)->type_name("N");
}

void add_load_option(CLI::App& subcommand, const std::function<void(const QStringList&)>& loaded) {
    const auto install = [loaded, &subcommand](const std::vector<std::string>& names) {
        if (!subcommand.parsed()) return;
        QStringList paths;
        for (const std::string& name : names) {
            if (!name.empty()) paths << path_argument(name);
        }
        for (const QString& warning : install_user_code(paths)) print_warning(warning);
        if (loaded) loaded(paths);
    };
    // For the sake of the installed files, it also runs with no --load: with one empty name, and for every subcommand.
    subcommand
        .add_option_function<std::vector<std::string>>(
            "--load", install, "A .cu file with a filter or variant of your own; repeat for more")
        ->option_text("FILE")
        ->allow_extra_args(false)
        ->force_callback();
}

CLI::Option* add_step_option(CLI::App& subcommand, std::vector<Step>& steps) {
    add_load_option(subcommand);
    const auto read = [&steps](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) steps.push_back(parse_step(text));
    };
    return subcommand
        .add_option_function<std::vector<std::string>>("-f,--filter", read,
                                                       "A step, such as box:radius=14,iterations=2; repeat for more")
        ->option_text("STEP")
        ->allow_extra_args(false);
}

void add_device_options(CLI::App& subcommand, EngineOptions& engine) {
    subcommand
        .add_option_function<std::string>(
            "--device", [&engine](const std::string& text) { engine.device = parse_device(text); },
            "auto (the default), cpu, cuda or cuda:N")
        ->type_name("DEVICE");
    add_whole_number_option(
        subcommand, "--device-memory", 1e9, [&engine](uint64_t megabytes) { engine.memory_cap = megabytes << 20U; },
        "Use at most this much GPU memory")
        ->type_name("MB");
}

void add_max_pixels_option(CLI::App& subcommand, uint64_t& max_pixels) {
    add_whole_number_option(
        subcommand, "--max-pixels", 1e12, [&max_pixels](uint64_t pixels) { max_pixels = pixels; },
        "Refuse larger pictures (default " + std::to_string(default_max_pixels) + ")");
}

}  // namespace warpshop
