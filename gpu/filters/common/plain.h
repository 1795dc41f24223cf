#pragma once

#include <array>

#include "gpu/core/filter.h"
#include "gpu/core/oklab.h"
#include "gpu/core/pixel.h"

/// What the `reference` variants are written with. The others must share no mistake; only Otsu's level uses it.
namespace warpshop::filters::plain {

/// Red, green, blue and alpha in levels. Gray is three equal colours, and an opaque picture has full alpha.
using Color = std::array<double, 4>;
inline constexpr int alpha = 3;

/// The index that stands for one beyond the picture.
int inside(int index, int size, Border border);
/// Clamps the position to the picture.
Color read(const ImageView& image, int x, int y);
/// Stores `formula(x, y)` in each output pixel; integers round halves up and saturate.
void fill(const Job& job, const std::function<Color(int, int)>& formula);
/// Applies `formula(channel, c)` to each colour as a fraction of full scale, and keeps alpha.
void map_colors(const Job& job, const std::function<double(int, double)>& formula);
/// The same for each colour in Oklab. A gray result is the input.
void map_oklab(const Job& job, const std::function<OklabOf<double>(const OklabOf<double>&)>& formula);
/// Catmull-Rom, at a place that counts from the picture's corner.
Color bicubic_sample(const ImageView& image, Point place);

/// The weighted sum of the colours over the sum of the weights, rounded as a picture of that depth holds it.
double luma(const Color& color, Depth depth, const std::array<int, 3>& weights = {299, 587, 114});

/// The weight of a pixel at this distance, which is at most 2.
double catmull_rom(double distance);

/// 0 up to `start`, 1 from `end` on, and 3t² - 2t³ between.
double smoothstep(double start, double end, double value);

/// A weighted mean in which colour counts by its alpha.
template <class Sum = double>
class Mix {
public:
    void add(const Color& color, double weight) {
        for (int channel = 0; channel < alpha; ++channel) sums_[channel] += weight * color[channel] * color[alpha];
        sums_[alpha] += weight * color[alpha];
        weights_ += weight;
    }

    void add(const Mix<>& part, double weight) {
        for (int channel = 0; channel <= alpha; ++channel) sums_[channel] += weight * part.sums_[channel];
        weights_ += weight * part.weights_;
    }

    Color mean() const {
        Color color{0, 0, 0, static_cast<double>(sums_[alpha] / weights_)};
        for (int channel = 0; channel < alpha && sums_[alpha] != 0; ++channel) {
            color[channel] = static_cast<double>(sums_[channel] / sums_[alpha]);
        }
        return color;
    }

private:
    template <class>
    friend class Mix;

    std::array<Sum, 4> sums_{};
    Sum weights_ = 0;
};

/// The job's input under the same odd number of weights along rows and columns, with no rounding between them.
class Blurred {
public:
    Blurred(const Job& job, std::vector<double> weights, Border border);
    Color at(int x, int y) const;

private:
    ImageInfo info_;
    std::vector<double> weights_;
    Border border_;
    /// The sums along the rows, column by column.
    std::vector<Mix<>> rows_;
};

Blurred gaussian_blurred(const Job& job, double sigma);

}  // namespace warpshop::filters::plain
