#include "app/timing/explanation.h"

#include <QCoreApplication>

#include "app/timing/wording.h"

namespace warpshop {
namespace {

class Explanation {
    Q_DECLARE_TR_FUNCTIONS(Explanation)
};

/// Beyond so many waves, the last one is too small a part to matter.
constexpr int64_t most_waves_worth_a_word = 10;

QString name_of(const Measurement& measurement) { return QString::fromStdString(measurement.step.variant); }

QString percent(double share) {
    return (share < 0.1 ? QString::number(100 * share, 'g', 2) : QString::number(qRound(100 * share))) + '%';
}

QString speed_sentence(const Measurement& fast, const Measurement& slow, const QLocale& locale) {
    const QString times =
        Explanation::tr("%1 against %2").arg(time_text(fast.time.median, locale), time_text(slow.time.median, locale));
    if (!clearly_faster(fast.time, slow.time)) {
        return Explanation::tr("There is no clear difference between %1 and %2: %3.")
            .arg(name_of(fast), name_of(slow), times);
    }
    return Explanation::tr("%1 is %2 times as fast as %3: %4.")
        .arg(name_of(fast), figure_text(slow.time.median / fast.time.median, locale), name_of(slow), times);
}

QString bandwidth_sentence(const Measurement& measurement) {
    const double share = measurement.copy_milliseconds / measurement.time.median;
    const QString sentence =
        measurement.processor == Processor::cuda
            ? Explanation::tr("%1 reaches %2 of the bandwidth of a device copy.")
            : Explanation::tr("%1 runs on the CPU, and reaches %2 of the bandwidth of a copy there.");
    return sentence.arg(name_of(measurement), percent(share)) +
           (share > 0.85 ? ' ' + Explanation::tr("Little is left to gain.") : QString());
}

QString occupancy_sentence(const LaunchTiming& launch) {
    const QString lead = Explanation::tr("Its occupancy can reach %1").arg(percent(launch.occupancy));
    switch (launch.limit) {
        case OccupancyLimit::registers:
            return Explanation::tr("%1, limited by its %2 registers a thread.").arg(lead).arg(launch.registers);
        case OccupancyLimit::shared_memory:
            return Explanation::tr("%1, limited by that shared memory.").arg(lead);
        case OccupancyLimit::block_size:
            return Explanation::tr("%1, limited by its blocks of %2 threads.").arg(lead).arg(launch.threads);
        case OccupancyLimit::none:
            break;
    }
    return lead + '.';
}

QString wave_sentence(const LaunchTiming& launch) {
    const int64_t waves = (launch.blocks + launch.resident_blocks - 1) / launch.resident_blocks;
    const double last =
        static_cast<double>(launch.blocks - (waves - 1) * launch.resident_blocks) / launch.resident_blocks;
    if (waves > most_waves_worth_a_word || last > 0.75) return {};
    if (waves == 1)
        return Explanation::tr("Its %1 blocks fill only %2 of the device.").arg(launch.blocks).arg(percent(last));
    return Explanation::tr("Its %1 blocks run in %2 waves, and the last fills only %3 of the device.")
        .arg(launch.blocks)
        .arg(waves)
        .arg(percent(last));
}

QString entrant_paragraph(const Measurement& measurement) {
    QStringList sentences{bandwidth_sentence(measurement)};
    if (measurement.status == CheckStatus::wrong) sentences << Explanation::tr("Its result is wrong.");
    if (measurement.launches.empty()) return sentences.join(' ');
    const auto& [launch, time] = *std::ranges::max_element(
        measurement.launches, {}, [](const LaunchMeasurement& part) { return part.time.median; });
    sentences << (measurement.launches.size() == 1
                      ? Explanation::tr("It is one launch.")
                      : Explanation::tr("It takes %1 launches; the longest, %2, has %3 of the time.")
                            .arg(measurement.launches.size())
                            .arg(QString::fromStdString(launch.kernel),
                                 percent(time.median / measurement.time.median)));
    if (launch.resident_blocks == 0) return sentences.join(' ');
    sentences << (launch.shared_bytes == 0
                      ? Explanation::tr("It uses no shared memory.")
                      : Explanation::tr("It uses %1 bytes of shared memory a block.").arg(launch.shared_bytes))
              << occupancy_sentence(launch) << wave_sentence(launch);
    if (launch.local_bytes > 0) {
        sentences << Explanation::tr("Each thread keeps %1 bytes in local memory: spilled registers, or an array.")
                         .arg(launch.local_bytes);
    }
    sentences.removeAll(QString());
    return sentences.join(' ');
}

QString counters_paragraph(const Measurement& measurement, const Counters& counters, const QLocale& locale) {
    constexpr int warp_size = 32;
    const auto per_pixel = [&](double warps) {
        return figure_text(warps * warp_size / static_cast<double>(measurement.output.pixels()), locale);
    };
    QString text =
        Explanation::tr("%1 keeps memory %2 busy, and the multiprocessors %3. For each pixel it runs %4 instructions")
            .arg(name_of(measurement), percent(counters.memory_busy), percent(counters.compute_busy),
                 per_pixel(counters.instructions));
    text += counters.load_requests <= 0
                ? "."
                : Explanation::tr(", with %1 loads from global memory. A warp's load touches %2 sectors of 32 bytes.")
                      .arg(per_pixel(counters.load_requests),
                           figure_text(counters.load_sectors / counters.load_requests, locale));
    const auto shares = [](const LaunchMeasurement& part) { return part.launch.shared_bytes > 0; };
    if (std::ranges::none_of(measurement.launches, shares)) return text;
    return text + ' ' +
           Explanation::tr("Its shared memory has %1 bank conflicts in all.")
               .arg(locale.toString(counters.bank_conflicts, 'f', 0));
}

}  // namespace

QStringList explain_times(const Measurement& one, const Measurement& other, const QLocale& locale) {
    const auto [fast, slow] =
        std::minmax({&one, &other}, [](auto* first, auto* second) { return first->time.median < second->time.median; });
    return {speed_sentence(*fast, *slow, locale), entrant_paragraph(*fast), entrant_paragraph(*slow)};
}

QStringList explain_counters(const Measurement& one, const Counters& its, const Measurement& other,
                             const Counters& others, const QLocale& locale) {
    QStringList paragraphs{counters_paragraph(one, its, locale), counters_paragraph(other, others, locale)};
    if (other.time.median < one.time.median) paragraphs.swapItemsAt(0, 1);
    return paragraphs;
}

}  // namespace warpshop
