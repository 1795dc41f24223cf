#include "gpu/present/presenter.h"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include "gpu/cpu/lanes.h"
#include "gpu/present/cuda_presenter.h"
#include "gpu/present/screen_pixel.h"
#include "gpu/present/tally.h"

namespace warpshop {
namespace {

using present::Plan;
using present::ScreenPixel;
using present::Span;
using Rows = tbb::blocked_range<int>;

/// The spans under a run of screen columns, for lanes to read. They count from the first column that any touches.
struct SpanPlanes {
    SpanPlanes(const Plan::Side& side, int begin, int end)
        : first_column(present::span_across(side, begin).first),
          columns(present::span_across(side, end - 1).last - first_column + 1) {
        for (int x = begin; x < end; ++x) {
            const Span span = present::span_across(side, x);
            first.push_back(static_cast<float>(span.first - first_column));
            last.push_back(static_cast<float>(span.last - first_column));
            first_weight.push_back(span.first_weight);
            last_weight.push_back(span.last_weight);
            total.push_back(span.total());
            longest = std::max(longest, span.last - span.first + 1);
        }
    }

    int count() const { return static_cast<int>(first.size()); }

    int first_column;
    int columns;
    int longest = 1;
    std::vector<float> first;
    std::vector<float> last;
    std::vector<float> first_weight;
    std::vector<float> last_weight;
    std::vector<float> total;
};

/// A plane of sums for each channel.
using ColumnSums = std::array<std::vector<float>, 4>;

template <class K>
void sum_down(const Plan::Side& side, const SpanPlanes& spans, const Span& down, ColumnSums& sums) {
    cpu::with_lanes([&]<class Real>() {
        cpu::for_each_vector<Real>(0, spans.columns, [&](auto x) {
            LevelsOf<Real> sum{{0, 0, 0, 0}};
            for (int row = down.first; row <= down.last; ++row)
                present::add_to_average<K, Real>(sum,
                                                 read_pixels(side.layer.picture.row<typename K::Sample>(row),
                                                             K::channels == 1, x + spans.first_column),
                                                 down.weight(row), side.bounds);
            for (int plane = 0; plane < K::planes; ++plane) write_at(sums[plane].data(), x, sum.c[plane]);
        });
    });
}

/// Leaves the mean under each screen column in `means`.
template <class K>
void sum_across(const SpanPlanes& spans, const ColumnSums& sums, float height, ColumnSums& means) {
    const bool is_one_to_one = spans.longest == 1 && spans.columns == spans.count();
    cpu::with_lanes([&]<class Real>() {
        cpu::for_each_vector<Real>(0, spans.count(), [&](auto x) {
            const Real first = read_at(spans.first.data(), x);
            const Real last = read_at(spans.last.data(), x);
            LevelsOf<Real> sum{{0, 0, 0, 0}};
            for (int tap = 0; tap < spans.longest; ++tap) {
                const Real column = first + static_cast<float>(tap);
                const Real weight = tap == 0 ? read_at(spans.first_weight.data(), x)
                                             : select(column == last, read_at(spans.last_weight.data(), x),
                                                      select(column < last, 1, 0));
                for (int plane = 0; plane < K::planes; ++plane)
                    sum.c[plane] += weight * (is_one_to_one ? read_at(sums[plane].data(), x)
                                                            : look_up(sums[plane].data(), at_most(column, last)));
            }
            const LevelsOf<Real> mean = present::finish_average<K>(sum, read_at(spans.total.data(), x) * height);
            for (int channel = 0; channel < 4; ++channel) write_at(means[channel].data(), x, mean.c[channel]);
        });
    });
}

/// What `screen_pixel` gives for one side's columns from `begin`. Summing down the picture's columns first reads each
/// of its rows in one sweep.
void draw_rows(const Plan& plan, const Plan::Side& side, int begin, const SpanPlanes& spans, const Rows& rows,
               const ImageView& screen) {
    ColumnSums sums;
    ColumnSums means;
    sums.fill(std::vector<float>(spans.columns));
    means.fill(std::vector<float>(spans.count()));
    for (int y = rows.begin(); y < rows.end(); ++y) {
        const Span down = present::span_down(side, y);
        visit_kind(side.layer.picture.info, [&]<class K>(K) {
            sum_down<K>(side, spans, down, sums);
            sum_across<K>(spans, sums, down.total(), means);
        });
        cpu::with_lanes([&]<class Real>() {
            cpu::for_each_vector<Real>(0, spans.count(), [&](auto x) {
                LevelsOf<Real> color{{read_at(means[0].data(), x), read_at(means[1].data(), x),
                                      read_at(means[2].data(), x), read_at(means[3].data(), x)}};
                color = present::shade(plan, side, color, place_of(x + begin), y);
                for (Real& level : color.c) level *= full_scale<uint8_t>;
                write_levels(screen, x + begin, y, color);
            });
        });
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
    const SpanPlanes spans(side, begin, end);
    const Rows all_rows(within(place.top, 0, screen.info.height),
                        within(place.top + place.height, 0, screen.info.height));
    tbb::parallel_for(all_rows, [&](const Rows& rows) { draw_rows(plan, side, begin, spans, rows, screen); });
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
