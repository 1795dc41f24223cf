#pragma once

#include "gpu/filters/overlay/layer.h"

namespace warpshop::filters::draw {

enum class Figure { arrow, line, box, ellipse };

/// In the pixels of a step's input.
struct Drawing {
    Figure figure;
    Point from;
    Point to;
    double half_width;

    static Drawing of(const Step& step, const ImageInfo& input);
    double length() const { return std::hypot(to.x - from.x, to.y - from.y); }
    /// An arrow's head is a triangle of this length, and four fifths as wide.
    double head() const { return figure == Figure::arrow ? std::min(10 * half_width, length()) : 0; }
    /// A box's or an ellipse's.
    Point radii() const { return {std::abs(to.x - from.x) / 2, std::abs(to.y - from.y) / 2}; }
    Rect bounds() const;
};

/// Cover falls over one pixel, by the signed distance from the figure's edge.
class FigureLayer {
public:
    FigureLayer(const Drawing& drawing, const Color& color)
        : figure_(drawing.figure),
          ink_{static_cast<float>(color[0]), static_cast<float>(color[1]), static_cast<float>(color[2]), 0},
          middle_x_(static_cast<float>((drawing.from.x + drawing.to.x) / 2 - 0.5)),
          middle_y_(static_cast<float>((drawing.from.y + drawing.to.y) / 2 - 0.5)),
          radius_x_(static_cast<float>(drawing.radii().x)),
          radius_y_(static_cast<float>(drawing.radii().y)),
          cosine_(static_cast<float>(drawing.length() > 0 ? (drawing.to.x - drawing.from.x) / drawing.length() : 1)),
          sine_(static_cast<float>(drawing.length() > 0 ? (drawing.to.y - drawing.from.y) / drawing.length() : 0)),
          half_length_(static_cast<float>(drawing.length() / 2)),
          half_width_(static_cast<float>(drawing.half_width)),
          head_(static_cast<float>(drawing.head())) {}

    WARPSHOP_HD overlay::Ink operator()(int column, int row) const {
        const float x = static_cast<float>(column) - middle_x_;
        const float y = static_cast<float>(row) - middle_y_;
        const float beyond = figure_ == Figure::box ? from_box(fabsf(x), fabsf(y)) - half_width_
                             : figure_ == Figure::ellipse
                                 ? from_ellipse(fabsf(x), fabsf(y)) - half_width_
                                 : beyond_arrow(x * cosine_ + y * sine_, fabsf(y * cosine_ - x * sine_));
        return {ink_.red, ink_.green, ink_.blue, at_most(0.5F - beyond, 1)};
    }

private:
    static WARPSHOP_HD float length(float x, float y) { return sqrtf(x * x + y * y); }

    WARPSHOP_HD float from_box(float x, float y) const {
        const float outside = length(at_least(x - radius_x_, 0), at_least(y - radius_y_, 0));
        return outside > 0 ? outside : at_most(radius_x_ - x, radius_y_ - y);
    }

    /// Within a quarter, the distance has one minimum. `t` is the tangent of half the angle.
    WARPSHOP_HD float from_ellipse(float x, float y) const {
        const float a = radius_x_;
        const float b = radius_y_;
        const float least = fabsf(length(x * b, y * a) - a * b) / at_least(at_least(a, b), 1);
        if (least > half_width_ + 1) return least;
        float t = 0.5F;
        float step = 0.25F;
        for (int halving = 0;; ++halving, step /= 2) {
            const float cosine = (1 - t * t) / (1 + t * t);
            const float sine = 2 * t / (1 + t * t);
            if (halving == 22) return length(a * cosine - x, b * sine - y);
            t += (b * sine - y) * b * cosine < (a * cosine - x) * a * sine ? step : -step;
        }
    }

    /// A line is an arrow with no head.
    WARPSHOP_HD float beyond_arrow(float along, float across) const {
        const float base = half_length_ - head_;
        const float shaft = length(along - at_least(at_most(along, base), -half_length_), across) - half_width_;
        if (head_ == 0) return shaft;
        // The side's outward normal, for a half width of 0.4 lengths.
        return at_most(shaft, at_least(base - along, 0.37139068F * (along - half_length_) + 0.92847669F * across));
    }

    Figure figure_;
    overlay::Ink ink_;
    float middle_x_;
    float middle_y_;
    float radius_x_;
    float radius_y_;
    float cosine_;
    float sine_;
    float half_length_;
    float half_width_;
    float head_;
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    overlay::copy_under(runner, job);
    const Drawing drawing = Drawing::of(job.step, job.whole_input());
    overlay::lay_over(runner, job, drawing.bounds(), {}, 100, FigureLayer(drawing, job.step.get<Color>("color")));
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::draw
