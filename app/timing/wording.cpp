#include "app/timing/wording.h"

#include <QCoreApplication>
#include <cmath>

#include "gpu/bench/own_code.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

class Wording {
    Q_DECLARE_TR_FUNCTIONS(Wording)
};

}  // namespace

QString figure_text(double value, const QLocale& locale) {
    constexpr int most_decimals = 6;
    const int magnitude = value > 0 && std::isfinite(value) ? static_cast<int>(std::floor(std::log10(value))) : 2;
    return locale.toString(value, 'f', std::clamp(2 - magnitude, 0, most_decimals));
}

QString time_text(double milliseconds, const QLocale& locale) {
    if (milliseconds >= 1000) return Wording::tr("%1 s").arg(figure_text(milliseconds / 1000, locale));
    if (milliseconds >= 1) return Wording::tr("%1 ms").arg(figure_text(milliseconds, locale));
    return Wording::tr("%1 µs").arg(figure_text(milliseconds * 1000, locale));
}

QString picture_text(const ImageInfo& info) {
    const QString format = QString::fromStdString(std::string(format_name(info.format)));
    return (info.has_alpha ? Wording::tr("%1 × %2 %3 with alpha") : QStringLiteral("%1 × %2 %3"))
        .arg(info.width)
        .arg(info.height)
        .arg(format);
}

bool is_outdated(const Measurement& measurement) {
    const Step& step = measurement.step;
    const std::shared_ptr<const OwnCode> code = code_of(step);
    const FilterPointer current = code ? look_up_filter(step.filter->id) : nullptr;
    if (!current) return false;
    const auto now = std::ranges::find(current->variants, step.variant, &Variant::id);
    return now != current->variants.end() && now->code && now->code->version() != code->version();
}

QString entrant_name(const Measurement& measurement) {
    const Step& step = measurement.step;
    const QString name = QString::fromStdString(step.variant + (step.tuning.empty() ? "" : ' ' + format_setup(step)));
    return is_outdated(measurement) ? Wording::tr("%1 (old code)").arg(name) : name;
}

QString best_setup_text(const Verdict& verdict, const QLocale& locale) {
    if (verdict.fastest == nullptr) return {};
    const auto setup = [](const Measurement& entrant) { return QString::fromStdString(format_setup(entrant.step)); };
    QString text = Wording::tr("%1 is fastest with %2, at %3")
                       .arg(QString::fromStdString(verdict.fastest->step.variant), setup(*verdict.fastest),
                            time_text(verdict.fastest->time.median, locale));
    if (verdict.runner_up != nullptr && !verdict.is_clear)
        text += Wording::tr(", with no clear lead over %1").arg(setup(*verdict.runner_up));
    return is_outdated(*verdict.fastest) ? Wording::tr("%1 (old code)").arg(text) : text;
}

QString verdict_text(const Race& race, CacheState cache, const QLocale& locale) {
    const Verdict verdict = judge(race, cache);
    if (verdict.runner_up == nullptr) return {};
    const QString first = entrant_name(*verdict.fastest);
    const QString second = entrant_name(*verdict.runner_up);
    if (!verdict.is_clear) return Wording::tr("no clear difference between %1 and %2").arg(first, second);
    const double speed_up = verdict.runner_up->time.median / verdict.fastest->time.median;
    return Wording::tr("%1 wins, %2 times as fast as %3").arg(first, figure_text(speed_up, locale), second);
}

bool was_throttled(const Race& race) {
    return std::ranges::any_of(race.measurements,
                               [](const Measurement& one) { return one.clocks && one.clocks->throttled; });
}

QString clocks_text(const Race& race) {
    const std::optional<Clocks> clocks = race.measurements.empty() ? std::nullopt : race.measurements.front().clocks;
    if (!clocks) return {};
    const QString rates = Wording::tr("%1 MHz, memory %2 MHz").arg(clocks->multiprocessor_mhz).arg(clocks->memory_mhz);
    return was_throttled(race) ? Wording::tr("THROTTLED, so these times are too long: %1").arg(rates) : rates;
}

QString transfer_text(const Race& race, const QLocale& locale) {
    if (!race.upload_milliseconds || !race.download_milliseconds) return {};
    return Wording::tr("not counted: upload %1, download %2")
        .arg(time_text(*race.upload_milliseconds, locale), time_text(*race.download_milliseconds, locale));
}

}  // namespace warpshop
