#include "gpu/filters/look/fit.h"

#include <algorithm>

#include "gpu/core/least_squares.h"
#include "gpu/filters/look/curve.h"

namespace warpshop::filters::look {
namespace {

/// A look's departures from `standard`: the logarithms of the curve's rises, the first matrix, and the second without
/// its diagonal, which keeps white white.
constexpr size_t first_of_before = Look::degree;
constexpr size_t first_of_after = first_of_before + 9;
constexpr size_t unknowns = first_of_after + 6;
using Departures = std::array<double, unknowns>;

Look look_with(const Departures& departures) {
    Look look;
    const auto& standard = standard_look().curve;
    for (size_t index = 0; index < Look::degree; ++index)
        look.curve[index + 1] =
            look.curve[index] + (standard[index + 1] - standard[index]) * std::exp(departures[index]);
    for (size_t index = 0; index < 9; ++index) look.before[index / 3][index % 3] += departures[first_of_before + index];
    for (size_t index = 0; index < 6; ++index) {
        const size_t row = index / 2;
        look.after[row][(row + 1 + index % 2) % 3] += departures[first_of_after + index];
        look.after[row][row] -= departures[first_of_after + index];
    }
    return look;
}

/// Brightness and two differences of colour, in steps that are about as large as CIELAB's.
Triple perceived(Triple light) {
    for (double& part : light) part = std::sqrt(std::clamp(part, -0.001, 1.0) + 0.002);
    const auto [red, green, blue] = light;
    return {25 * red + 65 * green + 10 * blue, 90 * red - 115 * green + 25 * blue, 20 * red + 55 * green - 75 * blue};
}

class Renderer {
public:
    explicit Renderer(const Departures& departures) : look_(look_with(departures)), curve_(look_) {}

    const Look& look() const { return look_; }
    Triple operator()(const Triple& scene) const {
        Triple light = look_.before * scene;
        for (double& part : light) part = curve_(part);
        return perceived(look_.after * light);
    }

private:
    Look look_;
    Curve<double> curve_;
};

/// The eye is less strict with a strong colour.
Triple weights_at(const Triple& wanted) {
    const double of_color = 1 / std::pow(1 + 0.03 * std::hypot(wanted[1], wanted[2]), 2);
    return {1, of_color, of_color};
}

double distance(const Triple& made, const Triple& wanted) {
    const Triple weights = weights_at(wanted);
    double sum = 0;
    for (size_t c = 0; c < 3; ++c) sum += weights[c] * (made[c] - wanted[c]) * (made[c] - wanted[c]);
    return std::sqrt(sum);
}

/// Regularisation: small departures, a smooth curve, and white at its end.
/// `add` takes each as an equation for a step from `now`.
template <class Add>
void for_each_expectation(const Departures& now, const Look& look, const Add& add) {
    Departures of_the_end{};
    for (size_t index = 0; index < unknowns; ++index) {
        const bool is_rise = index < first_of_before;
        Departures factors{};
        factors[index] = 1;
        add(factors, -now[index], is_rise ? 0.005 : 3);
        // This shortens the step.
        add(factors, 0, is_rise ? 0.02 : 0.5);
        if (!is_rise) continue;
        of_the_end[index] = look.curve[index + 1] - look.curve[index];
        if (index == 0) continue;
        factors[index - 1] = -1;
        add(factors, now[index - 1] - now[index], 0.03);
    }
    add(of_the_end, 1 - look.curve.back(), look.curve.back() < 1 ? 300 : 10);
}

double cost_of(const Departures& departures, std::span<const Match> matches) {
    const Renderer render(departures);
    double cost = 0;
    for (const Match& match : matches) {
        const double miss = distance(render(match.scene), perceived(match.shown));
        cost += (miss < 2 ? miss * miss : 4 * miss - 4) / static_cast<double>(matches.size());
    }
    for_each_expectation(departures, render.look(), [&cost](const Departures& /*factors*/, double miss, double weight) {
        cost += weight * miss * miss;
    });
    return cost;
}

/// One Gauss-Newton step, with Huber weights for outliers such as a moved edge.
Departures improved(const Departures& now, std::span<const Match> matches) {
    constexpr double nudge = 1e-4;
    const Renderer render(now);
    std::vector<Renderer> nudged;
    for (size_t index = 0; index < unknowns; ++index) {
        Departures other = now;
        other[index] += nudge;
        nudged.emplace_back(other);
    }
    LeastSquares equations(unknowns);
    for (const Match& match : matches) {
        const Triple made = render(match.scene);
        const Triple wanted = perceived(match.shown);
        std::array<Departures, 3> slopes{};
        for (size_t index = 0; index < unknowns; ++index) {
            const Triple moved = nudged[index](match.scene);
            for (size_t c = 0; c < 3; ++c) slopes[c][index] = (moved[c] - made[c]) / nudge;
        }
        const double trust = 1 / std::max(distance(made, wanted) / 2, 1.0) / static_cast<double>(matches.size());
        const Triple weights = weights_at(wanted);
        for (size_t c = 0; c < 3; ++c) equations.add(slopes[c], wanted[c] - made[c], trust * weights[c]);
    }
    for_each_expectation(now, render.look(), [&equations](const Departures& factors, double miss, double weight) {
        equations.add(factors, miss, weight);
    });
    const std::vector<double> step = equations.solve();
    const double cost = cost_of(now, matches);
    for (const double share : {1.0, 0.5, 0.2, 0.05}) {
        Departures next{};
        for (size_t index = 0; index < unknowns; ++index) {
            const double most = index < first_of_before ? 2 : 1;
            next[index] = std::clamp(now[index] + share * step[index], -most, most);
        }
        if (cost_of(next, matches) < cost) return next;
    }
    return now;
}

/// Of one of the values that `perceived` gives, in the scene and as shown.
struct Spread {
    double scene = 0;
    double shown = 0;
    double shared = 0;
};

Spread spread_of(std::span<const Match> matches, size_t index) {
    const auto count = static_cast<double>(matches.size());
    double scene = 0;
    double shown = 0;
    Spread sums;
    for (const Match& match : matches) {
        const double one = perceived(match.scene)[index];
        const double other = perceived(match.shown)[index];
        scene += one / count;
        shown += other / count;
        sums = {sums.scene + one * one / count, sums.shown + other * other / count, sums.shared + one * other / count};
    }
    return {sums.scene - scene * scene, sums.shown - shown * shown, sums.shared - scene * shown};
}

/// In a black and white or a toned picture, the colour follows from the brightness.
bool has_lost_its_colors(std::span<const Match> matches) {
    const Spread reds = spread_of(matches, 1);
    const Spread blues = spread_of(matches, 2);
    const double in_the_scene = reds.scene + blues.scene;
    return in_the_scene > 2 && reds.shared + blues.shared < 0.35 * in_the_scene;
}

}  // namespace

double likeness(std::span<const Match> matches) {
    const Spread spread = spread_of(matches, 0);
    return std::min(spread.scene, spread.shown) > 1 ? spread.shared / std::sqrt(spread.scene * spread.shown) : 0;
}

std::optional<Look> fit_look(std::span<const Match> matches) {
    constexpr double least_likeness = 0.85;
    constexpr double largest_mean_miss = 7;
    if (likeness(matches) < least_likeness || has_lost_its_colors(matches)) return std::nullopt;
    Departures departures{};
    for (int round = 0; round < 8; ++round) departures = improved(departures, matches);
    const Renderer render(departures);
    double misses = 0;
    for (const Match& match : matches) misses += distance(render(match.scene), perceived(match.shown));
    return misses < largest_mean_miss * static_cast<double>(matches.size()) ? std::optional(render.look())
                                                                            : std::nullopt;
}

}  // namespace warpshop::filters::look
