#include "gpu/present/presenter.h"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include "gpu/present/cuda_presenter.h"
#include "gpu/present/screen_pixel.h"
#include "gpu/present/tally.h"

namespace warpshop {
namespace {

using present::Plan;
using present::ScreenPixel;
using present::Span;
using Rows = tbb::blocked_range<int>;

/// Adds `count` pixels times `weight` to their columns' sums, colour times alpha where there is alpha.
template <class K>
void add_to_columns(const typename K::Pixel* pixels, int count, float weight, present::Bounds bounds,
                    float* __restrict sums) {
    const typename K::Sample* samples = pixels->c;
    const size_t sample_count = static_cast<size_t>(count) * K::channels;
    if constexpr (K::has_alpha) {
        for (size_t index = 0; index < sample_count; index += 4) {
            const float alpha = weight * present::shown_level(samples[index + 3]);
            for (size_t color = 0; color < 3; ++color)
                sums[index + color] += alpha * present::shown_level(samples[index + color], bounds);
            sums[index + 3] += alpha;
        }
    } else {
        for (size_t index = 0; index < sample_count; ++index)
            sums[index] += weight * present::shown_level(samples[index], bounds);
    }
}

/// What `screen_pixel` gives for one side's columns from `begin`, one for each span. Summing down the picture's
/// columns first reads each of its rows in one sweep, which vectorises.
template <class K>
void draw_rows(const Plan& plan, const Plan::Side& side, int begin, const std::vector<Span>& spans, const Rows& rows,
               const ImageView& screen) {
    const int first_column = spans.front().first;
    const int column_count = spans.back().last - first_column + 1;
    std::vector<float> columns(static_cast<size_t>(column_count) * K::channels);
    for (int y = rows.begin(); y < rows.end(); ++y) {
        const Span down = present::span_down(side, y);
        std::ranges::fill(columns, 0.F);
        for (int row = down.first; row <= down.last; ++row) {
            add_to_columns<K>(side.layer.picture.row<const typename K::Pixel>(row) + first_column, column_count,
                              down.weight(row), side.bounds, columns.data());
        }
        int x = begin;
        for (const Span& across : spans) {
            Levels sums{};
            for (int column = across.first; column <= across.last; ++column) {
                const float* sum = &columns[static_cast<size_t>(column - first_column) * K::channels];
                for (int channel = 0; channel < K::channels; ++channel)
                    sums.c[channel] += across.weight(column) * sum[channel];
            }
            const Levels mean = present::finish_average<K>(sums, across.total() * down.total());
            screen.row<ScreenPixel>(y)[x] = present::shade(plan, side, mean, x, y);
            ++x;
        }
    }
}

/// Draws as much of the side as lies between two columns of the screen.
void draw_side(const Plan& plan, const Plan::Side& side, int from, int to, const ImageView& screen) {
    const Placement& place = side.layer.placement;
    const auto within = [](int64_t value, int low, int high) {
        return static_cast<int>(std::clamp<int64_t>(value, low, high));
    };
    const int begin = within(place.left, from, to);
    const int end = within(place.left + place.width, from, to);
    if (begin == end) return;
    std::vector<Span> spans;
    for (int x = begin; x < end; ++x) spans.push_back(present::span_across(side, x));
    const Rows all_rows(within(place.top, 0, screen.info.height),
                        within(place.top + place.height, 0, screen.info.height));
    visit_kind(side.layer.picture.info, [&]<class K>(K) {
        tbb::parallel_for(all_rows, [&](const Rows& rows) { draw_rows<K>(plan, side, begin, spans, rows, screen); });
    });
}

template <class K>
Extent extent_of_row(const ImageView& picture, int y) {
    constexpr int piece = 128;
    const auto* row = picture.row<const typename K::Pixel>(y);
    Extent total;
    for (int first = 0; first < picture.info.width; first += piece) {
        present::ShortExtent part;
        for (int x = first; x < std::min(first + piece, picture.info.width); ++x) part.add<K>(row[x]);
        total.add(part.widened());
    }
    return total;
}

class CpuPresenter final : public Presenter {
public:
    void draw(const Composition& composition, const Image& screen) override {
        const Plan plan =
            present::make_plan(composition, composition.colors ? composition.colors->rgb.data() : nullptr);
        const ImageView target = screen.view();
        const int width = target.info.width;
        if (plan.view.compare == CompareMode::difference) {
            tbb::parallel_for(0, target.info.height, [&](int y) {
                for (int x = 0; x < width; ++x) target.row<ScreenPixel>(y)[x] = present::difference_pixel(plan, x, y);
            });
            return;
        }
        std::fill_n(target.row<ScreenPixel>(0), target.info.pixels(), present::backdrop());
        draw_side(plan, plan.left, 0, plan.left_end, target);
        draw_side(plan, plan.right, plan.right_start, width, target);
    }

    std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override {
        throw InteropError("the picture is not in GPU memory");
    }

    Histogram histogram(const ImageView& picture, ValueRange range) override {
        tbb::combinable<present::Counters> partial([] { return present::Counters{}; });
        visit_kind(picture.info, [&]<class K>(K) {
            tbb::parallel_for(Rows(0, picture.info.height), [&](const Rows& rows) {
                tally_rows<K>(picture, {range, picture.info}, rows, partial.local());
            });
        });
        present::Counters total{};
        partial.combine_each([&](const present::Counters& counters) { add_counters(total, counters); });
        return present::to_histogram(total, picture.info);
    }

    Extent extent(const ImageView& picture) override {
        std::vector<Extent> rows(picture.info.height);
        visit_kind(picture.info, [&]<class K>(K) {
            tbb::parallel_for(0, picture.info.height, [&](int y) { rows[y] = extent_of_row<K>(picture, y); });
        });
        Extent total;
        for (const Extent& row : rows) total.add(row);
        return total;
    }

    Difference difference(const ImageView& first, const ImageView& second) override {
        return warpshop::difference(first, second);
    }

private:
    static void add_counters(present::Counters& total, const present::Counters& more) {
        std::ranges::transform(total, more, total.begin(), std::plus());
    }

    /// Neighbours are alike, and would wait for each other's increment if they shared their counters.
    template <class K>
    static void tally_rows(const ImageView& picture, const present::Binning binning, const Rows& rows,
                           present::Counters& total) {
        constexpr unsigned copies = 4;
        std::array<present::Counters, copies> counters{};
        const auto width = static_cast<unsigned>(picture.info.width);
        for (int y = rows.begin(); y < rows.end(); ++y) {
            const auto* row = picture.row<const typename K::Pixel>(y);
            for (unsigned x = 0; x < width; ++x) {
                present::tally<K>(row[x], binning, [&copy = counters[x % copies]](int counter) { ++copy[counter]; });
            }
        }
        for (const present::Counters& copy : counters) add_counters(total, copy);
    }
};

}  // namespace

Extent extent_of_bytes(const Histogram& histogram) {
    Extent total;
    for (const auto& counts : histogram.counts) {
        for (int bin = 0; bin < Histogram::bins; ++bin) {
            const auto level = static_cast<float>(bin);
            if (counts[bin] > 0) total.add({level, level, 1.0 * bin * counts[bin], counts[bin]});
        }
    }
    return total;
}

std::unique_ptr<Presenter> make_presenter([[maybe_unused]] Backend& backend) {
#ifdef WARPSHOP_HAS_CUDA
    if (cuda::Context* gpu = backend.gpu()) return cuda::make_presenter(*gpu);
#endif
    return std::make_unique<CpuPresenter>();
}

}  // namespace warpshop
