#include "gpu/filters/grain/grain.h"

#include <numbers>

#include "gpu/core/serial.h"
#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::grain {
namespace {

double plain_noise(const float* values, double x, double y, int layer) {
    double sum = 0;
    double variance = 0;
    for (const int row : {static_cast<int>(y), static_cast<int>(y) + 1}) {
        for (const int column : {static_cast<int>(x), static_cast<int>(x) + 1}) {
            const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
            sum += weight * values[(start_of_row(row, layer) + column) % listed_values];
            variance += weight * weight;
        }
    }
    return sum / std::sqrt(variance);
}

void run_reference(const Job& job) {
    const double full = job.input.info.full_scale();
    const double deviation = deviation_of(job.step) * full;
    const double fine = cells_a_pixel(job.step, 0);
    const double coarse = cells_a_pixel(job.step, 1);
    const float* values = random_table().entries;
    plain::fill(job, [&](int x, int y) {
        const auto [red, green, blue, alpha] = plain::read(job.input, x, y);
        const double luma = std::clamp((red + 2 * green + blue) / 4 / full, 0.0, 1.0);
        const double more =
            deviation * 4 * luma * (1 - luma) *
            (0.8 * plain_noise(values, x * fine, y * fine, 0) + 0.6 * plain_noise(values, x * coarse, y * coarse, 1));
        return plain::Color{red + more, green + more, blue + more, alpha};
    });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

}  // namespace

LookUpTable random_table() {
    static const uint64_t serial = next_serial();
    static const std::vector<float> values = [] {
        std::vector<float> list;
        for (uint32_t index = 0; index < 2 * listed_values; ++index) {
            // The sum of four even draws is nearly normal, and the same on every machine.
            double sum = 0;
            for (uint32_t draw = 0; draw < 4; ++draw)
                sum += scrambled(~(index % listed_values * 4 + draw)) * 0x1p-32 - 0.5;
            list.push_back(static_cast<float>(sum * std::numbers::sqrt3));
        }
        return list;
    }();
    return {values.data(), values.size(), serial};
}

Filter declare() {
    return {
        .id = "grain",
        .label = "Grain",
        .help = "Adds grain like a film's, most in the middle tones.",
        .group = Group::detail,
        .keywords = "analog film",
        .parameters =
            {
                real_parameter("amount", "Amount", "How strong it is.", {0.25, 0, 1}),
                real_parameter("size", "Size", "How large the grains are.", {1.5, 0.1, 8}, "px"),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "grain/grain.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "A thread a pixel, which mixes eight random values from the cache.", "grain/grain.h"),
            },
        .needs = same_place,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::grain
