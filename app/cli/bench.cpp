#include "app/cli/bench.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QScopeGuard>
#include <iostream>

#include "app/cli/bench_report.h"
#include "app/cli/console.h"
#include "app/cli/options.h"
#include "app/files/atomic_file.h"
#include "app/files/delivery.h"
#include "app/timing/replay.h"
#include "app/timing/wording.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

RaceOptions race_options(const BenchRequest& request, const Step& step) {
    RaceOptions options{.caches = {}, .seconds = request.seconds, .max_pixels = request.engine.max_pixels};
    if (request.cache != "hot") options.caches.push_back(CacheState::cold);
    if (request.cache != "cold") options.caches.push_back(CacheState::hot);
    if (request.tune) {
        const std::string named(trimmed(request.variants));
        return tuning_options(named.empty() ? step : with_variant(step, named), options);
    }
    if (trimmed(request.variants) == "all") return options;
    for (const std::string_view id : split_text(request.variants.empty() ? step.variant : request.variants, ',')) {
        options.variants.push_back(with_variant(step, std::string(trimmed(id))).variant);
    }
    return options;
}

struct SweepPlan {
    std::string parameter;
    std::vector<Value> values;
};

/// Reads `NAME=A,B,C` or `NAME=FIRST..LAST`.
SweepPlan plan_sweep(std::string_view text, const Step& step) {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw UsageError("--sweep takes NAME=A,B,C or NAME=FIRST..LAST, not " + in_quotes(text));
    }
    SweepPlan plan{std::string(trimmed(text.substr(0, equals))), {}};
    const Parameter parameter = swept_parameter(step, plan.parameter);
    const auto value_of = [&](std::string_view piece) { return parse_value(parameter, piece); };
    const std::string_view list = text.substr(equals + 1);
    const size_t dots = list.find("..");
    if (dots != std::string_view::npos && std::holds_alternative<double>(parameter.default_value)) {
        plan.values = sweep_values(parameter, std::get<double>(value_of(list.substr(0, dots))),
                                   std::get<double>(value_of(list.substr(dots + 2))));
    } else {
        for (const std::string_view piece : split_text(list, ',')) plan.values.push_back(value_of(piece));
    }
    return plan;
}

/// Finds at the start what would otherwise lose the figures at the end.
void check_csv_path(const BenchRequest& request) {
    const QFileInfo csv(path_argument(request.csv));
    check_writable(path_argument(request.csv));
    if (csv.exists() && !request.input.empty() && csv == QFileInfo(path_argument(request.input))) {
        throw UsageError(request.csv + ": --csv would replace the picture");
    }
    if (csv.exists() && !request.replay.empty() && csv == QFileInfo(path_argument(request.replay))) {
        throw UsageError(request.csv + ": --csv would replace the file of --replay");
    }
}

void print(const QString& text) {
    show_progress({});
    std::cout << text.toStdString() << std::flush;
}

struct Results {
    std::vector<TimingRow> rows;
    QStringList failures;

    void add(const QString& image, const Step& step, const std::vector<Race>& races) {
        const size_t rows_before = rows.size();
        const QString subject = QString::fromStdString(step.filter->id) + ": ";
        for (const Race& race : races) {
            for (const Measurement& measurement : race.measurements) rows.push_back({image, measurement});
            if (race.has_wrong_result()) failures << subject + "a variant gave a wrong result";
        }
        if (rows.size() == rows_before) failures << subject + "no variant could run";
    }
};

RaceControl console_control(const Step& step) {
    return {interruption(), [id = QString::fromStdString(step.filter->id)](double done, const std::string& activity) {
                show_progress(QStringLiteral("%1% %2: %3").arg(qRound(100 * done)).arg(id, activity.c_str()));
            }};
}

QString title_of(const Backend& backend, const Image& picture, const Step& step) {
    return QStringLiteral("%1 on %2, %3\n")
        .arg(format_step(step).c_str(), picture_text(picture.info()), backend.name().c_str());
}

Race race_and_print(Backend& backend, const Image& picture, const Step& step, const RaceOptions& options,
                    const BenchRequest& request) {
    Race race = run_race(backend, picture.view(), step, options, console_control(step));
    print(title_of(backend, picture, step) +
          race_report(race, request.kernels ? LaunchRows::include : LaunchRows::omit));
    if (request.tune) print(best_setup_report({&race}, options.variants.front()));
    if (request.explain || request.profile) {
        print(explanation_report(race, options.caches.front(),
                                 request.profile ? std::optional(request.engine.device.index) : std::nullopt));
    }
    return race;
}

std::vector<Race> sweep_and_print(Backend& backend, const Image& picture, const Step& step,
                                  const BenchRequest& request) {
    const SweepPlan plan = plan_sweep(request.sweep, step);
    Sweep sweep = run_sweep(backend, picture.view(), step, plan.parameter, plan.values, race_options(request, step),
                            console_control(step));
    print(title_of(backend, picture, step) +
          sweep_report(sweep, request.kernels ? LaunchRows::include : LaunchRows::omit) +
          best_setup_report(sweep.races(), swept_variant(sweep, step, race_options(request, step).caches.front())));
    std::vector<Race> races;
    races.reserve(sweep.points.size());
    for (SweepPoint& point : sweep.points) races.push_back(std::move(point.race));
    return races;
}

Picture load_subject(const BenchRequest& request) {
    return load_picture(path_argument(request.input), {request.engine.max_pixels, interruption()});
}

QString subject_name(const BenchRequest& request) {
    return request.input.empty() ? QStringLiteral("noise") : QFileInfo(path_argument(request.input)).fileName();
}

void warn_of_cpu(const Engine& engine) {
    if (!engine.cpu_reason().empty()) print_warning("timing the CPU: " + QString::fromStdString(engine.cpu_reason()));
}

void measure_steps(const BenchRequest& request, Results& results) {
    const auto end_progress = qScopeGuard([] { show_progress({}); });
    const auto subject = std::make_shared<const Picture>(
        request.input.empty() ? Picture{make_noise(noise_info(request), 1), {}, {}} : load_subject(request));
    const Image developed = developed_image(sharing_pixels(subject), interruption());
    const Engine engine(request.engine);
    warn_of_cpu(engine);
    for (const Step& asked : request.steps) {
        if (&asked != request.steps.data()) print("\n");
        Step step = asked;
        step.capture = {subject->metadata.origin.capture};
        const Image& picture = step.filter->id == "develop" ? subject->image : developed;
        results.add(subject_name(request), step,
                    request.sweep.empty() ? std::vector{race_and_print(engine.backend(), picture, step,
                                                                       race_options(request, step), request)}
                                          : sweep_and_print(engine.backend(), picture, step, request));
    }
}

void replay_records(const BenchRequest& request, Results& results) {
    const auto end_progress = qScopeGuard([] { show_progress({}); });
    const std::vector<Record> records = load_records(path_argument(request.replay));
    Image picture = request.input.empty() ? Image() : developed_image(load_subject(request), interruption());
    const Engine engine(request.engine);
    warn_of_cpu(engine);
    Replay replay = plan_replay(records, engine.processor(), request.engine.max_pixels);
    for (const QString& omission : replay.omissions) print_warning(omission);
    if (replay.heats.empty()) results.failures << "none of the measurements can be repeated here";
    for (ReplayHeat& heat : replay.heats) {
        if (request.input.empty() && picture.info() != heat.input) picture = make_noise(heat.input, 1);
        heat.options.seconds = request.seconds;
        if (&heat != replay.heats.data()) print("\n");
        const Race race = race_and_print(engine.backend(), picture, heat.step, heat.options, request);
        print(replay_report(heat.records, race));
        results.add(subject_name(request), heat.step, {race});
    }
}

void check_request(const BenchRequest& request) {
    constexpr double most_seconds = 3600;
    if (!(request.seconds > 0) || request.seconds > most_seconds) {
        throw UsageError("--seconds takes a number above 0, up to " + format_value(most_seconds));
    }
    if (request.replay.empty() && request.steps.empty())
        throw UsageError("--filter is required, unless --replay is given");
    if (request.replay.empty() && request.input.empty() && request.size.empty())
        throw UsageError("bench needs a picture or --size");
    for (const Step& step : request.steps) {
        if (step != bare(step)) {
            throw UsageError(step.filter->id + ": bench times a filter alone, so it takes no opacity, blend or light");
        }
        race_options(request, step);
        if (!request.sweep.empty()) plan_sweep(request.sweep, step);
    }
    if (!request.csv.empty()) check_csv_path(request);
}

}  // namespace

ImageInfo noise_info(const BenchRequest& request) {
    const auto match = QRegularExpression("^\\s*([0-9]+)\\s*[xX×]\\s*([0-9]+)\\s*$").match(request.size.c_str());
    const ImageInfo info{match.captured(1).toInt(), match.captured(2).toInt(), parse_format(request.format),
                         request.alpha};
    if (info.pixels() == 0) {
        throw UsageError("--size takes WIDTHxHEIGHT, such as 8192x8192, not " + in_quotes(request.size));
    }
    if (info.pixels() > request.engine.max_pixels) {
        throw UsageError("--size " + request.size + " is above the limit of " +
                         std::to_string(request.engine.max_pixels) + " pixels; --max-pixels raises it");
    }
    if (info.has_alpha && info.is_gray()) throw UsageError("--alpha needs an rgba format");
    return info;
}

int run_bench(const BenchRequest& request) {
    check_request(request);
    Results results;
    request.replay.empty() ? measure_steps(request, results) : replay_records(request, results);
    if (!request.csv.empty()) {
        write_atomically(path_argument(request.csv),
                         timing_csv(results.rows, request.kernels ? LaunchRows::include : LaunchRows::omit));
    }
    results.failures.removeDuplicates();
    for (const QString& failure : results.failures) print_error(failure);
    return results.failures.isEmpty() ? 0 : 1;
}

}  // namespace warpshop
