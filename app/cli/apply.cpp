#include <QElapsedTimer>
#include <algorithm>
#include <future>

#include "app/batch/export_presets.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/recipe/presets.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "gpu/cuda/device.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

Recipe given_recipe(const TreatmentArguments& arguments) {
    if (arguments.recipe.isEmpty()) return {};
    return arguments.recipe == "-" ? load_piped_recipe() : load_recipe(arguments.recipe);
}

/// Stored steps may come from another machine, so their variants give way; those typed with `-f` do not.
void let_variants_give_way(Stack& stored, const EngineOptions& engine) {
    if (!names_variant_on(stored.steps, Processor::cuda)) return;
    for (const std::string& warning : make_runnable(stored.steps, Engine(engine).processor())) {
        print_warning(QString::fromStdString(warning));
    }
}

Treatment whole_treatment(const TreatmentArguments& arguments, const Recipe& recipe) {
    Treatment treatment = arguments.treatment;
    Stack stored = recipe.stack;
    Strip strip = recipe.strip;
    for (const QString& name : arguments.presets) {
        const Preset preset = find_preset(name);
        stored = joined(std::move(stored), preset.stack);
        strip = std::max(strip, preset.strip);
    }
    check_limits(joined(stored, treatment.stack).steps);
    // A recipe gives the picture that it gave, whatever follows it.
    const Precision precision = !recipe.stack.steps.empty()     ? recipe.stack.precision
                                : treatment.stack.steps.empty() ? stored.precision
                                                                : Precision::full;
    stored = in_effect(std::move(stored));
    let_variants_give_way(stored, treatment.engine);
    treatment.stack = {joined(std::move(stored), treatment.stack).steps, precision};
    treatment.save.strip = strip;
    treatment.recipe = arguments.recipe;
    treatment.is_typed = true;
    return treatment;
}

BatchRequest as_typed(const BatchRequest& stored, const TreatmentArguments& arguments) {
    BatchRequest request = with_values(stored, arguments.values);
    check_export(request);
    return request;
}

/// One for each export preset.
std::vector<BatchRequest> requests_of(const BatchArguments& arguments) {
    BatchRequest plain = arguments.request;
    plain.treatment = whole_treatment(arguments, given_recipe(arguments));
    if (arguments.exports.isEmpty()) return {as_typed(plain, arguments)};
    std::vector<BatchRequest> requests;
    for (const QString& name : arguments.exports) {
        BatchRequest request = find_export_preset(name).applied_to(plain);
        request.treatment.save.strip = std::max(request.treatment.save.strip, plain.treatment.save.strip);
        requests.push_back(as_typed(request, arguments));
    }
    return requests;
}

QString input_path(const ApplyArguments& arguments, const Recipe& recipe) {
    QString input = arguments.input.isEmpty() ? recipe.source : arguments.input;
    if (input.isEmpty()) throw UsageError("name a picture to open, or a recipe with a \"source\"");
    return input;
}

/// The steps of a recipe that was saved for other pixels may miss their places, or be in the picture already.
void check_source(const Recipe& recipe, const Fingerprint& found, const QString& output) {
    const QString warning = changed_source_warning(recipe, found);
    if (warning.isEmpty()) return;
    const auto marks_places = [](const Step& step) {
        return step.hides() ||
               (step.enabled && (!step.mask.empty() || (step.is_group() && step.belongs_to_one_picture())));
    };
    if (is_same_file(recipe.source, output) || std::ranges::any_of(recipe.stack.steps, marks_places)) {
        throw Error(warning.toStdString() +
                    " To apply it all the same, remove its \"source_sha256\" and \"source_pixels\".");
    }
    print_warning(warning);
}

QString device_used(const Engine& engine, const Treatment& treatment) {
    QString name = QString::fromStdString(engine.backend().name());
    if (engine.is_tiled()) return name + ", in tiles";
    if (!engine.cpu_reason().empty()) return name + ", because " + QString::fromStdString(engine.cpu_reason());
    const bool chosen = treatment.engine.device.kind != DeviceChoice::Kind::automatic;
    return chosen || engine.backend().processor() == Processor::cuda ? name : name + ", without starting CUDA";
}

}  // namespace

int apply(const ApplyArguments& arguments) {
    format_for_saving(arguments.output);
    const Recipe recipe = given_recipe(arguments);
    const Treatment treatment = as_typed({.treatment = whole_treatment(arguments, recipe)}, arguments).treatment;
    const QString input = input_path(arguments, recipe);

    QElapsedTimer clock;
    clock.start();
    const auto report = [&](const QString& stage) {
        if (arguments.verbose) print_error(QString("%1 ms: %2").arg(clock.restart()).arg(stage));
    };
    const std::stop_token stop = interruption();
    EditFinder finder;
    PictureJob job(input, arguments.output, treatment, finder, nullptr, stop);
    const auto print_warnings = [&] {
        for (const QString& warning : job.take_warnings()) print_warning(input + ": " + warning);
    };

    // The device is chosen, and CUDA starts, beside the decoding.
    auto starting = std::async(std::launch::async, [&, stack = job.stack()] {
        return std::make_unique<Engine>(soonest_engine(treatment, stack, job.source(), 1, stop));
    });
    const bool is_of_recipe = recipe.fingerprint.is_known() && is_same_file(input, recipe.source);
    job.check_output();
    const Fingerprint found = job.load(treatment.codec == Codec::gpu, is_of_recipe);
    if (is_of_recipe) check_source(recipe, found, arguments.output);
    print_warnings();
    report("opened " + input);

    const std::unique_ptr<Engine> engine = starting.get();
    if (const QString warning = codec_warning(treatment, *engine); !warning.isEmpty()) print_warning(warning);
    job.filter(*engine);
    print_warnings();
    // With no driver at all the CPU is the normal choice, and needs no word.
    if (!engine->cpu_reason().empty() && !cuda::driver_version().empty()) {
        print_warning("the CPU took over: " + QString::fromStdString(engine->cpu_reason()));
    }
    report("filtered on " + device_used(*engine, treatment));

    for (const QString& loss : job.losses()) print_warning(arguments.output + ": " + loss);
    job.save(true);
    report("saved " + arguments.output);
    return exit_done;
}

int batch(const BatchArguments& arguments) {
    const auto report = [](const BatchReport& file) {
        for (const QString& warning : file.warnings) print_warning(file.item.input + ": " + warning);
        if (!file.error.isEmpty()) print_error(file.error);
        if (file.error.isEmpty() && file.item.is_renamed)
            print_warning(file.item.input + ": saved as " + file.item.output + ", as another picture has its name");
        show_progress(QString("%1 of %2  %3").arg(file.finished).arg(file.total).arg(file.item.input));
    };
    const BatchSummary summary = run_batches(requests_of(arguments), report, interruption());
    show_progress({});
    if (summary.failed + summary.cancelled == 0) return exit_done;
    print_error(QString("%1 written, %2 failed").arg(summary.written).arg(summary.failed) +
                (summary.cancelled > 0 ? QString(", %1 cancelled").arg(summary.cancelled) : QString()));
    return exit_failed;
}

}  // namespace warpshop
