#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <span>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/filter_listing.h"
#include "app/cli/options.h"
#include "app/files/metadata/rating.h"
#include "app/kernels/user_catalogue.h"
#include "app/marks/application.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/cuda/device.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

CLI::Option* add_path(CLI::App& command, const std::string& name, QString& path, const std::string& help) {
    const auto read = [&path](const std::string& text) { path = path_argument(text); };
    return command.add_option_function<std::string>(name, read, help)->type_name("FILE");
}

void add_export_option(CLI::App& command, const ExportSetting& setting, ExportValues& values) {
    const auto note = [&values, key = setting.key](const std::string& text) { values[key] = text; };
    if (setting.takes.empty()) {
        command.add_flag_callback(
            "--" + setting.key, [note] { note("on"); }, setting.help);
    } else {
        command.add_option("--" + setting.key, setting.help)->option_text(setting.takes)->each(note);
    }
}

void add_treatment_options(CLI::App& command, TreatmentArguments& arguments) {
    Treatment& treatment = arguments.treatment;
    add_step_option(command, treatment.stack.steps);
    CLI::Option* edits = command.add_flag_callback(
        "--edits", [&treatment] { treatment.edits = OwnEdits::applied; },
        "Begin with each picture's own edits, from NAME.warpshop.json beside it");
    command
        .add_flag_callback(
            "--no-edits", [&treatment] { treatment.edits = OwnEdits::ignored; },
            "Ignore those edits, even where they hide something")
        ->excludes(edits);
    add_path(command, "--recipe", arguments.recipe, "Begin with this recipe's steps; - reads standard input");
    command.add_option("--preset", "A preset's steps, after the recipe's and before those of -f")
        ->option_text("NAME")
        ->take_all()
        ->each([&arguments](const std::string& name) { arguments.presets << QString::fromStdString(name); });
    command.add_option("--precision", "full, the default, rounds once, at the end; file rounds after each step")
        ->option_text("file|full")
        ->each([&treatment](const std::string& text) { treatment.precision = parse_precision(text); });
    for (const ExportSetting& setting : export_settings()) {
        if (!setting.is_for_many) add_export_option(command, setting, arguments.values);
    }
    command
        .add_flag_callback(
            "--srgb", [&arguments] { arguments.values["output-profile"] = "srgb"; }, "Short for --output-profile srgb")
        ->excludes("--output-profile");
    add_device_options(command, treatment.engine);
    add_max_pixels_option(command, treatment.engine.max_pixels);
}

/// Makes the arguments of `run`, which becomes the chosen command if the user names this subcommand.
template <class Arguments>
Arguments& bind_command(CLI::App& command, Command& chosen, int (*run)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    command.callback([&chosen, run, arguments] { chosen = [run, arguments] { return run(*arguments); }; });
    return *arguments;
}

void add_apply_command(CLI::App& program, Command& chosen) {
    CLI::App& command = *program.add_subcommand("apply", "Filter one picture");
    ApplyArguments& arguments = bind_command(command, chosen, apply);
    add_path(command, "IN", arguments.input, "The picture; without it, the recipe's source");
    add_path(command, "-o,--output", arguments.output, "The file to write or replace; its extension sets the format")
        ->required();
    add_treatment_options(command, arguments);
    command.add_flag("-v,--verbose", arguments.verbose, "Name the device, and the time of each stage");
}

void add_batch_command(CLI::App& program, Command& chosen) {
    CLI::App& command = *program.add_subcommand("batch", "Filter many pictures into a folder");
    BatchArguments& arguments = bind_command(command, chosen, batch);
    BatchRequest& request = arguments.request;
    const auto read_inputs = [&request](const std::vector<std::string>& names) {
        for (const std::string& name : names) request.inputs << batch_input(name);
    };
    command.add_option_function<std::vector<std::string>>("IN", read_inputs, "The pictures, or folders of them")
        ->type_name("FILE")
        ->required();
    add_path(command, "--output-dir", request.output_folder, "Where to save them; made if missing")
        ->type_name("DIR")
        ->required();
    command.add_option("--export", "An export preset, into a sub-folder of its name; repeat for more")
        ->option_text("NAME")
        ->take_all()
        ->each([&arguments](const std::string& name) { arguments.exports << QString::fromStdString(name); });
    add_whole_number_option(
        command, "--min-rating", most_stars,
        [&request](uint64_t stars) { request.min_rating = static_cast<int>(stars); },
        "Take only the pictures that have so many stars");
    for (const ExportSetting& setting : export_settings()) {
        if (setting.is_for_many) add_export_option(command, setting, arguments.values);
    }
    command.add_flag("--recursive", request.recursive, "Take sub-folders too, and mirror them in the output");
    command.add_flag("--overwrite", request.overwrite, "Replace files that exist; never an input");
    add_treatment_options(command, arguments);
}

void add_compare_command(CLI::App& program, Command& chosen) {
    CLI::App& command =
        *program.add_subcommand("compare", "Tell how two pictures differ; exit 0 equal, 1 not, 2 trouble");
    CompareArguments& arguments = bind_command(command, chosen, compare);
    add_path(command, "A", arguments.first, "A picture")->required();
    add_path(command, "B", arguments.second, "The other")->required();
    add_max_pixels_option(command, arguments.max_pixels);
}

struct FiltersArguments {
    std::string filter;
    bool json = false;
    bool markdown = false;
    bool complete = false;
    QStringList loaded;
};

/// No GPU is needed to learn whether a file compiles.
void compile_for_errors(const QString& path) {
    const UserCodePointer code = load_user_code(path);
    const KernelFile& file = code->file();
    try {
        const auto warnings = code->build_for(Step(find_filter(file.is_variant() ? file.of : file.id)), 0).warnings;
        if (!warnings.empty()) print_error(diagnostics_text(path, warnings));
    } catch (const KernelError&) {
        throw;
    } catch (const Error& error) {
        print_warning(path + " was not compiled: " + error.what());
    }
}

int print_filters(const FiltersArguments& arguments) {
    if (arguments.complete) {
        for (const std::string& step : step_completions(arguments.filter)) std::cout << step << '\n';
        return exit_done;
    }
    std::ranges::for_each(arguments.loaded, compile_for_errors);
    std::vector<Filter> filters;
    for (const FilterPointer& filter :
         arguments.filter.empty() ? current_catalogue() : Catalogue{find_filter(arguments.filter)})
        filters.push_back(*filter);
    if (arguments.json || arguments.markdown) {
        std::cout << (arguments.json ? filters_json(filters) : filters_markdown(filters));
    } else {
        std::cout << (arguments.filter.empty() ? filters_text(filters) : filter_details(filters.front()));
    }
    return exit_done;
}

void add_filters_command(CLI::App& program, Command& chosen) {
    CLI::App& command = *program.add_subcommand("filters", "List the filters, or explain one");
    FiltersArguments& arguments = bind_command(command, chosen, print_filters);
    add_load_option(command, [&arguments](const QStringList& paths) { arguments.loaded = paths; });
    command.add_option("FILTER", arguments.filter, "The filter to explain")->type_name("");
    CLI::Option* json = command.add_flag("--json", arguments.json, "As JSON");
    command.add_flag("--markdown", arguments.markdown, "As a page of the manual")->excludes(json);
    // For the shell's completion; no group hides it from the help.
    command.add_flag("--complete", arguments.complete)->group("");
}

void add_commands(CLI::App& program, Command& chosen) {
    program.set_version_flag("--version", "warpshop-cli " WARPSHOP_VERSION "\n" + cuda::build_description());
    program.require_subcommand(0, 1);
    add_apply_command(program, chosen);
    add_batch_command(program, chosen);
    add_bench_command(program, chosen);
    add_compare_command(program, chosen);
    add_filters_command(program, chosen);
    add_helper_commands(program, chosen);
    program.add_subcommand("presets", "List the presets and their steps")->callback([&chosen] {
        chosen = print_presets;
    });
    program.add_subcommand("formats", "List the file formats and their extensions")->callback([&chosen] {
        chosen = print_formats;
    });
    program.add_subcommand("devices", "List where filters can run")->callback([&chosen] { chosen = print_devices; });
    program.add_subcommand("model", "The model that selects objects")
        ->require_subcommand(1)
        ->add_subcommand("fetch", "Download it (156 MB) unless it is there, check it, and print its path")
        ->callback([&chosen] { chosen = fetch_model; });
    program.footer(
        "Example: warpshop-cli apply photo.jpg -o soft.jpg -f gaussian:sigma=3\n"
        "warpshop-cli SUBCOMMAND --help lists a subcommand's options.");
}

/// Last first, as CLI11 takes them. It would read a file named `[a,b]` as a list of two.
std::vector<std::string> reversed_arguments(std::span<char*> given) {
    std::vector<std::string> arguments(given.rbegin(), given.rend());
    for (std::string& argument : arguments) {
        std::error_code ignored;
        if (argument.starts_with('[') && argument.ends_with(']') && std::filesystem::exists(argument, ignored)) {
            argument = "./" + argument;
        }
    }
    return arguments;
}

int parse_and_run(CLI::App& program, std::span<char*> arguments) {
    Command chosen;
    add_commands(program, chosen);
    try {
        program.parse(reversed_arguments(arguments));
    } catch (const CLI::Success& help) {
        return program.exit(help);
    } catch (const CLI::ParseError& error) {
        const auto named = program.get_subcommands();
        const std::string command = named.empty() ? "" : named.front()->get_name() + " ";
        throw UsageError(std::string(error.what()) + "\nSee 'warpshop-cli " + command + "--help'.");
    }
    if (chosen) return chosen();
    std::cerr << program.help();
    return exit_usage;
}

int run_program(std::span<char*> arguments) {
    CLI::App program("Warpshop's filters, on the GPU or the CPU, with no window.", "warpshop-cli");
    // To compare, 1 means that the pictures differ.
    const auto failed = [&] { return program.got_subcommand("compare") ? exit_usage : exit_failed; };
    try {
        const int status = parse_and_run(program, arguments);
        if (!std::cout.flush()) throw Error("cannot write to standard output");
        return status;
    } catch (const UsageError& error) {
        print_error(QString::fromUtf8(error.what()));
        return exit_usage;
    } catch (const std::bad_alloc&) {
        print_error("not enough memory");
    } catch (const std::exception& error) {
        print_error(QString::fromUtf8(error.what()));
    }
    return failed();
}

}  // namespace
}  // namespace warpshop

// NOLINTNEXTLINE(bugprone-exception-escape): CLI::App's constructor throws only for clashing options, and has one.
int main(int argc, char** argv) {
    // A limit on file size then fails the write, which is reported, instead of killing the program.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    warpshop::lend_codecs_and_fonts();
    const int status = warpshop::run_program({argv + 1, argv + argc});
    warpshop::end_if_interrupted();
    return status;
}
