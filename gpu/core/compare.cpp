#include "gpu/core/compare.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cstring>

#include "gpu/core/error.h"
#include "gpu/core/image.h"
#include "gpu/core/pixel_difference.h"

namespace warpshop {
namespace {

/// Folds the rows in parallel, and in the same order every time.
template <class Sum, class AddRow>
Sum sum_rows(int height, const AddRow& add_row) {
    constexpr size_t rows_per_task = 16;
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<int>(0, height, rows_per_task), Sum{},
        [&](const tbb::blocked_range<int>& rows, Sum sum) {
            for (int y = rows.begin(); y < rows.end(); ++y) add_row(sum, y);
            return sum;
        },
        [](Sum sum, const Sum& more) {
            sum.add(more);
            return sum;
        });
}

bool same_row(const ImageView& first, const ImageView& second, int y) {
    return first.info.format == second.info.format &&
           std::memcmp(first.row(y), second.row(y), first.info.row_bytes()) == 0;
}

std::string size_text(const ImageInfo& info) { return std::to_string(info.width) + "x" + std::to_string(info.height); }

std::string describe(const ImageInfo& info) {
    return size_text(info) + " " + std::string(format_name(info.format)) + (info.has_alpha ? " with alpha" : "");
}

std::string describe(const ImageView& image, int x, int y) {
    const Levels levels = read_levels(image, x, y);
    std::string text;
    for (int channel = 0; channel < image.info.channels(); ++channel) {
        text += (channel == 0 ? "(" : ", ") + format_value(static_cast<double>(levels.c[channel]));
    }
    return text + ")";
}

struct Largest {
    double value = 0;
    int x = 0;
    int y = 0;

    void add(const Largest& other) {
        if (other.value > value) *this = other;
    }
};

struct PixelCount {
    size_t count = 0;
    int first_x = 0;
    int first_y = 0;

    void add(const PixelCount& later) {
        *this = count == 0 ? later : PixelCount{count + later.count, first_x, first_y};
    }
};

/// Full scale, unless finite values lie beyond it.
double float_range(const ImageView& image) {
    const size_t samples = static_cast<size_t>(image.info.width) * image.info.channels();
    const auto magnitude = sum_rows<Largest>(image.info.height, [&](Largest& largest, int y) {
        for (size_t index = 0; index < samples; ++index) {
            const float sample = image.row<const float>(y)[index];
            if (std::isfinite(sample)) largest.add({std::abs(sample)});
        }
    });
    return std::max(magnitude.value, 1.0);
}

/// Colour counts for as little as its alpha lets it show, if `weighted`.
double pixel_error(const Levels& result, const Levels& expected, const ImageInfo& info, bool weighted) {
    const auto times_alpha = [&](const Levels& levels, int channel) {
        const double product = static_cast<double>(levels.c[channel]) * levels.c[3] / info.full_scale();
        return static_cast<float>(info.depth() == Depth::f32 ? product : std::round(product));
    };
    float error = level_distance(result.c[3], expected.c[3]);
    for (int channel = 0; channel < 3; ++channel) {
        float distance = level_distance(result.c[channel], expected.c[channel]);
        if (weighted) {
            distance = std::min(distance, level_distance(times_alpha(result, channel), times_alpha(expected, channel)));
        }
        error = std::max(error, distance);
    }
    return error;
}

}  // namespace

Difference summarize(const DifferenceSums& sums, const ImageInfo& first, const ImageInfo& second) {
    if (sums.differing_pixels == 0) return {};
    const double samples = static_cast<double>(first.pixels()) * (first.has_alpha || second.has_alpha ? 4 : 3);
    const double peak = deeper(first, second).full_scale();
    return {sums.largest, sums.differing_pixels, 10 * std::log10(peak * peak * samples / sums.squares)};
}

Difference difference(const ImageView& first, const ImageView& second) {
    if (first.info.width != second.info.width || first.info.height != second.info.height) {
        throw Error("the sizes differ: " + size_text(first.info) + " and " + size_text(second.info));
    }
    const auto sums = sum_rows<DifferenceSums>(first.info.height, [&](DifferenceSums& sum, int y) {
        if (same_row(first, second, y)) return;
        for (int x = 0; x < first.info.width; ++x) sum.add(first, second, x, y);
    });
    return summarize(sums, first.info, second.info);
}

Agreement check_tolerance(const ImageView& result, const ImageView& expected, const Tolerance& tolerance) {
    const ImageInfo& info = expected.info;
    if (result.info != info) {
        return {"the result is " + describe(result.info) + ", not " + describe(info),
                std::numeric_limits<double>::infinity()};
    }
    const bool is_float = info.depth() == Depth::f32;
    const bool weighted = info.has_alpha && (is_float || tolerance.levels > 0);
    const auto for_each_error = [&](int y, const auto& visit) {
        if (same_row(result, expected, y)) return;
        for (int x = 0; x < info.width; ++x) {
            const double error = pixel_error(read_levels(result, x, y), read_levels(expected, x, y), info, weighted);
            if (error > 0 && !(tolerance.exempt && tolerance.exempt(x, y))) visit(Largest{error, x, y});
        }
    };
    const auto worst = sum_rows<Largest>(info.height, [&](Largest& largest, int y) {
        for_each_error(y, [&](const Largest& pixel) { largest.add(pixel); });
    });
    if (worst.value == 0) return {};
    const double allowed = is_float ? tolerance.of_floats * float_range(expected) : tolerance.levels;
    if (worst.value <= allowed) return {{}, worst.value};
    const auto wrong = sum_rows<PixelCount>(info.height, [&](PixelCount& count, int y) {
        for_each_error(y, [&](const Largest& pixel) { count.add({pixel.value > allowed ? 1U : 0U, pixel.x, y}); });
    });
    return {"pixel (" + std::to_string(worst.x) + ", " + std::to_string(worst.y) + ") is " +
                describe(result, worst.x, worst.y) + ", not " + describe(expected, worst.x, worst.y),
            worst.value, wrong.count, wrong.first_x, wrong.first_y};
}

}  // namespace warpshop
