#include <QElapsedTimer>
#include <algorithm>
#include <future>

#include "app/batch/treated_picture.h"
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

Treatment whole_treatment(const TreatmentArguments& arguments, Stack stored) {
    for (const QString& name : arguments.presets) stored = joined(std::move(stored), find_preset(name).stack);
    Treatment treatment = arguments.treatment;
    check_limits(joined(stored, treatment.stack).steps);
    const Precision precision = stored.precision;
    stored = in_effect(std::move(stored));
    let_variants_give_way(stored, treatment.engine);
    treatment.stack = {joined(std::move(stored), treatment.stack).steps, precision};
    return treatment;
}

QString input_path(const ApplyArguments& arguments, const Recipe& recipe) {
    QString input = arguments.input.isEmpty() ? recipe.source : arguments.input;
    if (input.isEmpty()) throw UsageError("name a picture to open, or a recipe with a \"source\"");
    return input;
}

/// Before the picture is decoded.
void check_job(const QString& input, const FileHeader& source, const Treatment& treatment, const QString& output) {
    check_can_save(output, output_info(treatment.stack.steps, source.info, treatment.engine.max_pixels));
    if (is_same_file(input, output) &&
        std::ranges::count(source.omissions, Omission::Kind::pages, &Omission::kind) > 0) {
        throw Error(input.toStdString() +
                    " has several pages or frames, and only the first would be left; save under another name");
    }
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
    Treatment treatment = whole_treatment(arguments, recipe.stack);
    const QString input = input_path(arguments, recipe);

    QElapsedTimer clock;
    clock.start();
    const auto report = [&](const QString& stage) {
        if (arguments.verbose) print_error(QString("%1 ms: %2").arg(clock.restart()).arg(stage));
    };
    const LoadOptions load{.max_pixels = treatment.engine.max_pixels, .stop = interruption()};
    const FileHeader source = probe_picture(input, load);
    // A sidecar that is named as the recipe too is applied once.
    Sidecar edits =
        treatment.edits && !is_same_file(arguments.recipe, sidecar_path(input)) ? read_sidecar(input) : Sidecar();
    let_variants_give_way(edits.recipe.stack, treatment.engine);
    treatment.stack = whole_stack(treatment, edits.recipe.stack, source.info);
    check_job(input, source, treatment, arguments.output);

    // The device is chosen, and CUDA starts, beside the decoding.
    auto starting = std::async(std::launch::async, [&] {
        return std::make_unique<Engine>(soonest_engine(treatment, treatment.stack, source.info, 1, load.stop));
    });
    const bool checks_hash = !recipe.source_sha256.isEmpty() && is_same_file(input, recipe.source);
    Picture picture = load_picture(input, {.max_pixels = load.max_pixels,
                                           .stop = load.stop,
                                           .hashes = checks_hash || edits.version.exists(),
                                           .defers_jpeg = treatment.codec == Codec::gpu});
    refuse_stale_edits(edits, picture.metadata.origin.sha256);
    if (const QString warning = changed_source_warning(recipe, picture.metadata.origin.sha256);
        checks_hash && !warning.isEmpty()) {
        print_warning(warning);
    }
    const FileVersion opened_version = picture.metadata.origin.version;
    for (const QString& note : picture.notes) print_warning(input + ": " + note);
    report("opened " + input);

    const std::unique_ptr<Engine> engine = starting.get();
    require_variants(treatment.stack.steps, *engine);
    if (const QString warning = codec_warning(treatment, *engine); !warning.isEmpty()) print_warning(warning);
    const TreatedPicture treated(std::move(picture), treatment.stack, treatment, arguments.output, *engine, load.stop);
    // With no driver at all the CPU is the normal choice, and needs no word.
    if (!engine->cpu_reason().empty() && !cuda::driver_version().empty()) {
        print_warning("the CPU took over: " + QString::fromStdString(engine->cpu_reason()));
    }
    report("filtered on " + device_used(*engine, treatment));

    for (const QString& loss : treated.losses()) {
        print_warning(arguments.output + ": " + loss);
    }
    // What another program has written over the input meanwhile is not in the result.
    const auto replaced = is_same_file(input, arguments.output) ? std::optional(opened_version) : std::nullopt;
    treated.save(replaced);
    // The picture holds its edits now.
    if (replaced && edits.version.exists()) remove_sidecar(edits);
    report("saved " + arguments.output);
    return exit_done;
}

int batch(const BatchArguments& arguments) {
    BatchRequest request = arguments.request;
    request.treatment = whole_treatment(arguments, given_recipe(arguments).stack);
    const auto report = [](const BatchReport& file) {
        for (const QString& warning : file.warnings) print_warning(file.item.input + ": " + warning);
        if (!file.error.isEmpty()) print_error(file.error);
        show_progress(QString("%1 of %2  %3").arg(file.finished).arg(file.total).arg(file.item.input));
    };
    const BatchSummary summary = run_batch(request, report, interruption());
    show_progress({});
    if (summary.failed + summary.cancelled == 0) return exit_done;
    print_error(QString("%1 written, %2 failed").arg(summary.written).arg(summary.failed) +
                (summary.cancelled > 0 ? QString(", %1 cancelled").arg(summary.cancelled) : QString()));
    return exit_failed;
}

}  // namespace warpshop
