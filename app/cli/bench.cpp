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
#include "app/timing/wording.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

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

RaceOptions race_options(const BenchRequest& request, const Step& step) {
    constexpr double most_seconds = 3600;
    if (!(request.seconds > 0) || request.seconds > most_seconds) {
        throw UsageError("--seconds takes a number above 0, up to " + format_value(most_seconds));
    }
    RaceOptions options{.caches = {}, .seconds = request.seconds, .max_pixels = request.engine.max_pixels};
    if (request.cache != "hot") options.caches.push_back(CacheState::cold);
    if (request.cache != "cold") options.caches.push_back(CacheState::hot);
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
}

void print(const QString& text) {
    show_progress({});
    std::cout << text.toStdString() << std::flush;
}

/// Prints the step's report, and gives its races.
std::vector<Race> measure(Backend& backend, const Image& picture, const Step& step, const BenchRequest& request) {
    const RaceControl control{
        interruption(), [&](double done, const std::string& activity) {
            show_progress(
                QStringLiteral("%1% %2: %3").arg(qRound(100 * done)).arg(step.filter->id.c_str(), activity.c_str()));
        }};
    const auto end_progress = qScopeGuard([] { show_progress({}); });
    const RaceOptions options = race_options(request, step);
    const LaunchRows launch_rows = request.kernels ? LaunchRows::include : LaunchRows::omit;
    const QString title = QStringLiteral("%1 on %2, %3\n")
                              .arg(format_step(step).c_str(), picture_text(picture.info()), backend.name().c_str());
    if (request.sweep.empty()) {
        const Race race = run_race(backend, picture.view(), step, options, control);
        print(title + race_report(race, launch_rows));
        return {race};
    }
    const SweepPlan plan = plan_sweep(request.sweep, step);
    Sweep sweep = run_sweep(backend, picture.view(), step, plan.parameter, plan.values, options, control);
    print(title + sweep_report(sweep, launch_rows));
    std::vector<Race> races;
    races.reserve(sweep.points.size());
    for (SweepPoint& point : sweep.points) races.push_back(std::move(point.race));
    return races;
}

void check_request(const BenchRequest& request) {
    if (request.input.empty() && request.size.empty()) throw UsageError("bench needs a picture or --size");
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

int run_bench(const BenchRequest& request) {
    check_request(request);
    const QString path = request.input.empty() ? QString() : path_argument(request.input);
    const QString name = path.isEmpty() ? QStringLiteral("noise") : QFileInfo(path).fileName();
    const Image picture = path.isEmpty() ? make_noise(noise_info(request), 1)
                                         : load_picture(path, {request.engine.max_pixels, interruption()}).image;
    const Engine engine(request.engine);
    if (!engine.cpu_reason().empty()) print_warning("timing the CPU: " + QString::fromStdString(engine.cpu_reason()));

    std::vector<TimingRow> rows;
    QStringList failures;
    for (const Step& step : request.steps) {
        if (&step != request.steps.data()) print("\n");
        const size_t rows_before = rows.size();
        const QString subject = QString::fromStdString(step.filter->id) + ": ";
        for (const Race& race : measure(engine.backend(), picture, step, request)) {
            for (const Measurement& measurement : race.measurements) rows.push_back({name, measurement});
            if (race.has_wrong_result()) failures << subject + "a variant gave a wrong result";
        }
        if (rows.size() == rows_before) failures << subject + "no variant could run";
    }
    if (!request.csv.empty()) {
        write_atomically(path_argument(request.csv),
                         timing_csv(rows, request.kernels ? LaunchRows::include : LaunchRows::omit));
    }
    failures.removeDuplicates();
    for (const QString& failure : failures) print_error(failure);
    return failures.isEmpty() ? 0 : 1;
}

}  // namespace warpshop
