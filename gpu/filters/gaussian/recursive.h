#pragma once

// A wide Gaussian blur by recursive (IIR) filters, whose cost does not grow with sigma.
//
// Between its two ends the bell curve is a sum of a few cosine terms. A resonator, an undamped recursive filter of the
// second order, has a cosine for its impulse response. So it convolves a line with one term, in five operations a
// sample.
//
// A resonator never forgets, so the CPU cuts a line into segments, each at most as long as the window. All windows of a
// segment contain its middle. One sweep starts there and goes forwards, and gives each window's right part; another
// goes backwards, and gives the left part.
//
//     results                  |a       b       c|
//     window of a     <<<<<<<<<<<<<<<<<<|>
//     window of b             <<<<<<<<<<|>>>>>>>>>
//     window of c                     <<|>>>>>>>>>>>>>>>>>
//
// Nothing is subtracted, so a NaN or a huge value reaches only the windows that contain it.

#include <array>
#include <cmath>

#include "gpu/core/pixel.h"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {

/// Up to here the taps are applied one by one. The fits below need a sigma above 8.
inline constexpr int widest_direct_radius = 24;

/// The recurrence, in the form that keeps its precision at low frequencies:
/// `speed += push - stiffness * height; height += speed`.
struct Term {
    float stiffness;
    /// What the resonator's two numbers add to the result.
    float of_height;
    float of_speed;
};

template <int Count>
struct Terms {
    Term at[Count];
};

template <class Sample>
inline constexpr int term_count = sizeof(Sample) == 1 ? 3 : 4;

struct Cosine {
    double frequency;
    double amplitude;
};

/// Least-squares fits to exp(-x² / 2) from 0 to 3.125. The errors add up to 2e-4 of the curve's area with three
/// cosines, and to 2e-6 with four.
template <int Count>
constexpr std::array<Cosine, Count> bell_as_cosines() {
    if constexpr (Count == 3) {
        return {{{0.5150911227, 0.7228128098}, {1.5727228426, 0.2531920991}, {2.7418838172, 0.0238782482}}};
    } else {
        return {{{0.4694325607, 0.6726806226},
                 {1.4234799454, 0.2818187291},
                 {2.4312744562, 0.0437934005},
                 {3.5757183475, 0.0017063419}}};
    }
}

/// For a cosine that turns by `angle` from sample to sample, and whose window reaches `radius` from its peak.
inline Term term_of(double angle, double amplitude, int radius) {
    const auto weight = [&](int distance) { return amplitude * std::cos(angle * distance); };
    return {static_cast<float>(std::pow(2 * std::sin(angle / 2), 2)),
            static_cast<float>(weight(radius) - weight(radius + 1)), static_cast<float>(weight(radius + 1))};
}

/// The weights of a window add up to `gain`.
template <int Count>
Terms<Count> terms_of(double sigma, double gain = 1) {
    constexpr auto cosines = bell_as_cosines<Count>();
    const int radius = radius_of(sigma);
    double total = 0;
    for (const auto& [frequency, amplitude] : cosines) {
        total += amplitude * std::sin(frequency / sigma * (radius + 0.5)) / std::sin(frequency / sigma / 2);
    }
    Terms<Count> terms{};
    for (int index = 0; index < Count; ++index)
        terms.at[index] = term_of(cosines[index].frequency / sigma, cosines[index].amplitude * gain / total, radius);
    return terms;
}

/// How a line of `size` samples is cut. The cuts are counted from the whole picture's edge, so a tile has the same.
struct Segments {
    /// A sweep takes this many samples at a time, and half a segment is a whole number of such runs.
    static constexpr int run = 8;

    Segments(int window_radius, int line_size, int origin)
        : radius(window_radius), length(radius / run * 2 * run), first(-(origin % length)), size(line_size) {}

    int count() const { return divide_up(size - first, length); }
    WARPSHOP_HD int start(int index) const { return first + index * length; }
    /// The samples that a sweep takes in before that of its first result; fewer than a run.
    WARPSHOP_HD int lead() const { return radius - length / 2; }

    int radius;
    int length;
    int first;
    int size;
};

}  // namespace warpshop::filters::gaussian
