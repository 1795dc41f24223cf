#include "app/timing/explanation.h"

#include <QCoreApplication>

#include "app/timing/wording.h"

namespace warpshop {
namespace {

class Explanation {
    Q_DECLARE_TR_FUNCTIONS(Explanation)

public:
    Explanation(const Measurement& measurement, const std::optional<Counters>& counters, const QLocale& locale)
        : measurement_(measurement),
          is_profiled_(counters.has_value()),
          counters_(counters.value_or(Counters())),
          locale_(locale),
          bottleneck_(find_bottleneck(measurement, counters)) {
        const auto longest = std::ranges::max_element(measurement.launches, {},
                                                      [](const LaunchMeasurement& part) { return part.time.median; });
        if (longest != measurement.launches.end()) longest_ = *longest;
    }

    QString text() const {
        QStringList lines{conclusion().arg(entrant_name(measurement_)), advice()};
        if (measurement_.status == CheckStatus::wrong) lines.prepend(tr("Its result is wrong: mend that first."));
        for (const QString& line : timed_figures() + counted_figures()) lines << "  " + line;
        lines.removeAll(QString());
        return lines.join('\n');
    }

    static QString percent(double share) {
        return (share < 0.1 ? QString::number(100 * share, 'g', 2) : QString::number(qRound(100 * share))) + '%';
    }

private:
    QString figure(double value) const { return figure_text(value, locale_); }
    bool is_on_cpu() const { return measurement_.processor == Processor::cpu; }
    bool is_near_a_copy() const { return find_bottleneck(measurement_, {}) == Bottleneck::memory; }

    /// It has a place for the entrant's name.
    QString conclusion() const {
        switch (bottleneck_) {
            case Bottleneck::memory:
                return is_near_a_copy() ? tr("%1 is limited by memory: it is about as fast as a plain copy.")
                                        : tr("%1 is limited by memory: it moves more bytes than a plain copy does.");
            case Bottleneck::uncoalesced:
                return tr("%1 is limited by uncoalesced accesses: a warp's threads touch scattered memory.");
            case Bottleneck::bank_conflicts:
                return tr(
                    "%1 is limited by bank conflicts: a warp's threads queue at the same banks of shared memory.");
            case Bottleneck::divergence:
                return tr("%1 is limited by divergence: many of a warp's threads idle while the others work.");
            case Bottleneck::occupancy:
                return tr("%1 is limited by low occupancy: too few threads are resident to hide the waits.");
            case Bottleneck::arithmetic:
                return tr("%1 is limited by arithmetic: the multiprocessors are busy with its instructions.");
            case Bottleneck::loads:
                return tr("%1 is limited by its many loads, which keep the caches or shared memory busy.");
            case Bottleneck::latency:
                return tr("%1 is limited by waiting: no part of the card is busy.");
            case Bottleneck::unknown:
                break;
        }
        return is_on_cpu() ? tr("%1 runs on the CPU, and is slower than a plain copy there. Only a kernel on a GPU has "
                                "figures that show why.")
                           : tr("%1 is slower than a plain copy, and times alone do not show why.");
    }

    QString advice() const {
        switch (bottleneck_) {
            case Bottleneck::memory:
                return is_near_a_copy() ? tr("Little is left to gain.")
                                        : tr("Try fewer launches, or smaller pixels in the picture between them.");
            case Bottleneck::uncoalesced:
                return tr("Try giving neighbouring threads neighbouring pixels of a row, and loading whole pixels.");
            case Bottleneck::bank_conflicts:
                return tr("Try making threadIdx.x the array's last index, or its rows one element longer.");
            case Bottleneck::divergence:
                return tr("Try sharing out the work so that all 32 threads of a warp take the same branches.");
            case Bottleneck::occupancy:
                return occupancy_advice();
            case Bottleneck::arithmetic:
                return tr(
                    "Try fewer instructions a pixel: work out once what pixels share, and avoid divisions and "
                    "doubles.");
            case Bottleneck::loads:
                return tr(
                    "Try loading each value once and reusing it: several pixels a thread, running sums, or a pass each "
                    "way.");
            case Bottleneck::latency:
                return tr("Try more work in flight: wider loads, several pixels a thread, or a larger picture.");
            case Bottleneck::unknown:
                break;
        }
        if (is_on_cpu()) return {};
        const bool is_sparse = longest_.launch.occupancy > 0 && longest_.launch.occupancy < 0.35;
        return (is_sparse ? tr("Its occupancy is low.") + ' ' + occupancy_advice() + ' ' : QString()) +
               tr("Profiling it names the limit.");
    }

    QString occupancy_advice() const {
        if (longest_.launch.blocks < longest_.launch.resident_blocks / 2)
            return tr("Try more threads in all: its grid is too small to fill the card.");
        if (longest_.launch.limit == OccupancyLimit::registers) return tr("Try fewer registers a thread.");
        if (longest_.launch.limit == OccupancyLimit::shared_memory)
            return tr("Try less shared memory a block, or more threads to share it.");
        return tr("Try blocks of 128 to 512 threads.");
    }

    QString occupancy_figure() const {
        const LaunchTiming& launch = longest_.launch;
        const QString cause = launch.limit == OccupancyLimit::registers
                                  ? tr("its %1 registers a thread").arg(launch.registers)
                              : launch.limit == OccupancyLimit::shared_memory
                                  ? tr("its %1 bytes of shared memory a block").arg(launch.shared_bytes)
                                  : tr("its blocks of %1 threads").arg(launch.threads);
        return tr("Occupancy: %1at most %2%3 (ideal: over 50%)")
            .arg(is_profiled_ ? tr("%1, of ").arg(percent(counters_.occupancy)) : QString(), percent(launch.occupancy),
                 launch.limit == OccupancyLimit::none ? QString() : tr(" with %1").arg(cause));
    }

    QStringList timed_figures() const {
        // Beyond so many waves, the last one is too small a part to matter.
        constexpr double most_waves_worth_a_word = 4;
        const LaunchTiming& launch = longest_.launch;
        QStringList figures;
        if (const std::optional<double> copies = measurement_.times_copy())
            figures << tr("Time: %1 copies (ideal: 1)").arg(figure(*copies));
        if (measurement_.launches.size() > 1) {
            figures << tr("Launches: %1 (ideal: 1); the longest, %2, has %3 of the time")
                           .arg(measurement_.launches.size())
                           .arg(QString::fromStdString(launch.kernel),
                                percent(longest_.time.median / measurement_.time.median));
        }
        if (launch.resident_blocks == 0) return figures;
        figures << occupancy_figure();
        const double waves = static_cast<double>(launch.blocks) / launch.resident_blocks;
        if (waves < most_waves_worth_a_word)
            figures << tr("Waves of blocks: %1 (ideal: a whole number, or many)").arg(figure(waves));
        if (launch.local_bytes > 0)
            figures << tr("Local memory, for spills and arrays: %1 bytes a thread (ideal: 0)").arg(launch.local_bytes);
        return figures;
    }

    QStringList counted_figures() const {
        if (!is_profiled_) return {};
        QStringList figures{
            tr("Busy: the card's memory %1, L2 cache %2, L1 cache and shared memory %3, multiprocessors %4 (ideal: "
               "the card's memory over 80%)")
                .arg(percent(counters_.memory_busy), percent(counters_.l2_busy), percent(counters_.l1_busy),
                     percent(counters_.compute_busy)),
            tr("Active threads in a warp: %1 (ideal: 32), for %2 instructions a pixel")
                .arg(figure(counters_.active_threads()),
                     figure(counters_.thread_instructions / static_cast<double>(measurement_.output.pixels())))};
        if (counters_.ideal_sectors > 0) {
            figures << tr("Sectors of global memory touched: %1 times what coalesced accesses need (ideal: 1)")
                           .arg(figure(counters_.sectors / counters_.ideal_sectors));
        }
        if (counters_.ideal_wavefronts > 0) {
            figures << tr("Turns at shared memory: %1 times as many as with no bank conflict (ideal: 1)")
                           .arg(figure(counters_.wavefronts / counters_.ideal_wavefronts));
        }
        return figures;
    }

    const Measurement& measurement_;
    bool is_profiled_;
    Counters counters_;
    QLocale locale_;
    Bottleneck bottleneck_;
    LaunchMeasurement longest_;
};

}  // namespace

QString compare_speeds(const Measurement& one, const Measurement& other, const QLocale& locale) {
    const auto [fast, slow] =
        std::minmax({&one, &other}, [](auto* first, auto* second) { return first->time.median < second->time.median; });
    const QString times = Explanation::tr("%1 against %2")
                              .arg(time_text(fast->time.median, locale), time_text(slow->time.median, locale));
    if (!clearly_faster(fast->time, slow->time)) {
        return Explanation::tr("There is no clear difference between %1 and %2: %3.")
            .arg(entrant_name(*fast), entrant_name(*slow), times);
    }
    return Explanation::tr("%1 is %2 times as fast as %3: %4.")
        .arg(entrant_name(*fast), figure_text(slow->time.median / fast->time.median, locale), entrant_name(*slow),
             times);
}

QString explain(const Measurement& measurement, const std::optional<Counters>& counters, const QLocale& locale) {
    return Explanation(measurement, counters, locale).text();
}

}  // namespace warpshop
