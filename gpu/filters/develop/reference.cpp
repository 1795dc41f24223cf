#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/develop/develop.h"
#include "gpu/filters/develop/sensor.h"

namespace warpshop::filters::develop {
namespace {

using Formula = std::function<double(int x, int y)>;
using ColorFormulas = std::array<Formula, 3>;
constexpr std::array<std::pair<int, int>, 4> ways{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

/// The formulas of definition.md over one rectangle of the sensor. Each is worked out once for a place, when asked.
class PlainDemosaic {
public:
    PlainDemosaic(const Job& job, const Rect& wanted)
        : input_(job.input), sites_(sites_of(*job.step.capture.sensor(), input_.info)), area_(wanted.grown(margin)) {}

    ColorFormulas colors() const {
        if (sites_.period == 2) return bayer(mosaic());
        if (sites_.period == 6) return xtrans(mosaic());
        const auto plain_color = [this](int c) {
            return [this, c](int x, int y) { return root(balanced(x, y, c), c); };
        };
        return {plain_color(0), plain_color(1), plain_color(2)};
    }

private:
    Formula kept(const Formula& formula) const {
        return
            [formula, area = area_, known = std::make_shared<std::vector<double>>(area_.pixels(), NAN)](int x, int y) {
                double& value = known->at(static_cast<size_t>(y - area.top) * area.width() + (x - area.left));
                return value = std::isnan(value) ? formula(x, y) : value;
            };
    }

    int color(int x, int y) const { return sites_.color_at(x, y); }
    double balanced(int x, int y, int c) const {
        const plain::Color levels =
            plain::read(input_, sites_.inside(x, sites_.width), sites_.inside(y, sites_.height));
        return (levels[c] - sites_.black) * sites_.factors[c];
    }
    double root(double value, int c) const {
        return std::sqrt(std::max(std::min<double>(value, sites_.limits[c]) + sites_.lift, 0.0));
    }

    Formula mosaic() const {
        const Formula site = kept([this](int x, int y) { return balanced(x, y, color(x, y)); });
        return kept([this, site](int x, int y) {
            double around = 0;
            for (const auto& [i, j] : ways) around = std::max({around, site(x + i, y + j), site(x + 2 * i, y + 2 * j)});
            const double hot = plain::smoothstep(1, 1.5, site(x, y) / (4 * around + 0.02));
            return root(std::lerp(site(x, y), around, hot), color(x, y));
        });
    }

    Formula bayer_green(const Formula& own) const {
        std::array<Formula, 2> differences;
        std::array<Formula, 2> changes;
        for (const int j : {0, 1}) {
            const int i = 1 - j;
            differences[j] = kept([=, this](int x, int y) {
                const double other = (own(x - i, y - j) + own(x + i, y + j)) / 2 +
                                     (2 * own(x, y) - own(x - 2 * i, y - 2 * j) - own(x + 2 * i, y + 2 * j)) / 4;
                return color(x, y) == 1 ? own(x, y) - other : other - own(x, y);
            });
            changes[j] = kept([=, difference = differences[j]](int x, int y) {
                double sum = 1e-4;
                for (int v = y - 2; v <= y + 2; ++v) {
                    for (int u = x - 2; u <= x + 2; ++u)
                        sum += std::abs(difference(u + i, v + j) - difference(u - i, v - j));
                }
                return sum;
            });
        }
        return kept([=, this](int x, int y) {
            if (color(x, y) == 1) return own(x, y);
            constexpr std::array taps{0.42, 0.3, 0.16, 0.08, 0.04};
            double sum = 0;
            double total = 0;
            for (const auto& [i, j] : ways) {
                const double weight = std::pow(changes[std::abs(j)](x + 2 * i, y + 2 * j), -3);
                for (int n = 0; n < 5; ++n) sum += weight * taps[n] * differences[std::abs(j)](x + n * i, y + n * j);
                total += weight;
            }
            return own(x, y) + sum / total;
        });
    }

    /// Over the sites of one colour, with a weight for each distance.
    double weighted(const Formula& formula, int c, int x, int y, const std::vector<double>& taps) const {
        const int reach = static_cast<int>(taps.size()) - 1;
        double sum = 0;
        for (int j = -reach; j <= reach; ++j) {
            for (int i = -reach; i <= reach; ++i) {
                const double weight = color(x + i, y + j) == c ? taps[std::abs(i)] * taps[std::abs(j)] : 0;
                if (weight != 0) sum += weight * formula(x + i, y + j);
            }
        }
        return sum;
    }

    ColorFormulas bayer(const Formula& own) const {
        const Formula green = bayer_green(own);
        const auto laplacian = [](const Formula& of, int x, int y) {
            return 4 * of(x, y) - of(x - 2, y) - of(x + 2, y) - of(x, y - 2) - of(x, y + 2);
        };
        const Formula mixed = kept([=](int x, int y) { return laplacian(green, x, y) * laplacian(own, x, y); });
        const Formula squared = kept([=](int x, int y) { return std::pow(laplacian(green, x, y), 2); });
        const Formula slope = kept([=, this](int x, int y) {
            const auto sum = [&](const Formula& of) {
                return weighted(of, color(x, y), x, y, {0.29, 0, 0.24, 0, 0.115}) + 1e-4;
            };
            return std::clamp(sum(mixed) / sum(squared), 0.0, 2.0);
        });
        const auto other = [&](int c) {
            return [=, this](int x, int y) {
                const std::vector<double> cubic{1, 0.53, 0, -0.03};
                return weighted(own, c, x, y, cubic) +
                       weighted(slope, c, x, y, {1, 0.5}) * (green(x, y) - weighted(green, c, x, y, cubic));
            };
        };
        return {other(0), green, other(2)};
    }

    Formula xtrans_other(const Formula& own, const Formula& green, int c) const {
        return kept([=, this](int x, int y) {
            if (color(x, y) == c) return own(x, y);
            double sum = 0;
            double total = 0;
            for (int j = -2; j <= 2; ++j) {
                for (int i = -2; i <= 2; ++i) {
                    if (color(x + i, y + j) != c) continue;
                    const double weight = 1 / ((i * i + j * j) * (0.03 + std::abs(green(x + i, y + j) - green(x, y))));
                    sum += weight * (own(x + i, y + j) - green(x + i, y + j));
                    total += weight;
                }
            }
            return green(x, y) + sum / total;
        });
    }

    Formula xtrans_refined(const Formula& own, const ColorFormulas& last) const {
        return kept([=, this](int x, int y) {
            if (color(x, y) == 1) return own(x, y);
            double sum = 0;
            double total = 0;
            for (const auto& way : ways) {
                const auto at = [&](int c, int n) { return last[c](x + n * way.first, y + n * way.second); };
                double changes = 0.01;
                for (int n = -1; n <= 2; ++n) changes += std::abs(at(1, n) - at(1, n + 1));
                const int c = color(x, y);
                sum += (0.6 * (at(1, 1) - at(c, 1)) + 0.4 * (at(1, 2) - at(c, 2))) / (changes * changes);
                total += 1 / (changes * changes);
            }
            return own(x, y) + sum / total;
        });
    }

    ColorFormulas xtrans(const Formula& own) const {
        const auto with_others = [&](const Formula& green) {
            return ColorFormulas{xtrans_other(own, green, 0), green, xtrans_other(own, green, 2)};
        };
        ColorFormulas made = with_others(kept([=, this](int x, int y) {
            if (color(x, y) == 1) return own(x, y);
            return weighted(own, 1, x, y, {1, 0.3}) / weighted([](int, int) { return 1.0; }, 1, x, y, {1, 0.3});
        }));
        for (int round = 0; round < 2; ++round) made = with_others(xtrans_refined(own, made));
        return made;
    }

    ImageView input_;
    Sites sites_;
    Rect area_;
};

}  // namespace

void run_reference(const Job& job) {
    if (job.step.capture.sensor() == nullptr)
        return plain::fill(job, [&job](int x, int y) { return plain::read(job.input, x, y); });
    const Rect frame = frame_of(job.step, job.input.info);
    const double amount = sharpening_of(job.step, job.input.info);
    cpu::for_each_tile(job, 256, 256, [&](const cpu::Tile& tile) {
        const int left = frame.left + tile.x;
        const int top = frame.top + tile.y;
        const PlainDemosaic demosaic(job, {left, top, left + tile.width, top + tile.height});
        const ColorFormulas colors = demosaic.colors();
        for (int y = top; y < top + tile.height; ++y) {
            for (int x = left; x < left + tile.width; ++x) {
                double detail = colors[1](x, y);
                for (int j = -1; j <= 1; ++j) {
                    for (int i = -1; i <= 1; ++i) detail -= (2 - i * i) * (2 - j * j) * colors[1](x + i, y + j) / 16;
                }
                auto& pixel = job.output.row<Pixel<float, 4>>(y - frame.top)[x - frame.left];
                for (int c = 0; c < 3; ++c) pixel.c[c] = static_cast<float>(colors[c](x, y) + amount * detail);
                pixel.c[3] = 1;
            }
        }
    });
}

}  // namespace warpshop::filters::develop
