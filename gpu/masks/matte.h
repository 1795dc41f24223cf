#pragma once

#include "gpu/core/color_conversion.h"
#include "gpu/filters/common/portable.h"
#include "gpu/masks/matting.h"
#include "gpu/masks/weights.h"

namespace warpshop::masks {

// The weights of a shape by tone or colour that follows edges. A pixel on an edge is a mixture of both sides, and so is
// often in the range of neither. It gets the same mixture of their weights.
//
//   picture -> each pixel's measure -> the least and the most along the row -> and down the column -> weight

/// Its plane has the border's pixels repeated on the left and the right.
struct MeasurePixel {
    ImageView input;
    PlacedShape shape;
    ColorConversion to_srgb;
    float* measures;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const int width = input.info.width;
        using filters::read_mapped;
        const auto levels = read_mapped(
            input, x, [width](int at) { return clamp_index(at - matte_reach, width); }, y);
        const float unit = 1 / input.info.full_scale();
        RgbOf<Real> color{levels.c[0] * unit, levels.c[1] * unit, levels.c[2] * unit};
        to_srgb(color.red, color.green, color.blue);
        const Real measure =
            shape.form == Form::tones ? shape.measure<Form::tones>(color) : shape.measure<Form::color>(color);
        write_at(measures + static_cast<size_t>(y) * (width + 2 * matte_reach), x, held_within(measure, 0, 2));
    }
};

struct SpanAlongRow {
    int width;
    const float* measures;
    float* least;
    float* most;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const float* row = measures + static_cast<size_t>(y) * (width + 2 * matte_reach);
        Real low = read_at(row, x);
        Real high = low;
        WARPSHOP_UNROLL
        for (int offset = 1; offset <= 2 * matte_reach; ++offset) {
            const Real measure = read_at(row + offset, x);
            low = smaller_of(low, measure);
            high = larger_of(high, measure);
        }
        write_at(least + static_cast<size_t>(y) * width, x, low);
        write_at(most + static_cast<size_t>(y) * width, x, high);
    }
};

struct WeighPixel {
    ImageView output;
    PlacedShape shape;
    SpanAlongRow spans;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real own =
            read_at(spans.measures + static_cast<size_t>(y) * (spans.width + 2 * matte_reach) + matte_reach, x);
        Real low = own;
        Real high = own;
        WARPSHOP_UNROLL
        for (int offset = -matte_reach; offset <= matte_reach; ++offset) {
            const size_t row = static_cast<size_t>(clamp_index(y + offset, output.info.height)) * spans.width;
            low = smaller_of(low, read_at(spans.least + row, x));
            high = larger_of(high, read_at(spans.most + row, x));
        }
        const bool is_tones = shape.form == Form::tones;
        const auto weight_of = [&](const Real& measure) {
            return is_tones ? shape.weight_at<Form::tones>(measure) : shape.weight_at<Form::color>(measure);
        };
        const Real part = (own - low) / larger_of(high - low, 0.01F);
        // A step scales a pixel's light, most of which the brighter side gave. Colours are taken to be picked for that
        // side.
        const Real share = is_tones ? part * high / larger_of(own, 0.01F) : part * part;
        const Real of_low = weight_of(low);
        const Real alone = weight_of(own);
        const Real mixed = of_low + smaller_of(share, 1) * (weight_of(high) - of_low);
        write_at(output.row<float>(y), x, alone + smooth_rise(high - low, 0.05F, 0.1F) * (mixed - alone));
    }
};

template <class Runner>
void run_matting(Runner&& runner, const Job& job, const Matting& matting) {
    const ImageInfo& info = job.output.info;
    const PlacedShape shape(matting.shape, {{}, {1, 1}});
    const int padded = info.width + 2 * matte_reach;
    auto* const measures = runner.template scratch<float>(0, static_cast<size_t>(padded) * info.height);
    const SpanAlongRow spans{info.width, measures, runner.template scratch<float>(1, info.pixels()),
                             runner.template scratch<float>(2, info.pixels())};
    runner.each_lane("measure", padded, info.height, 100,
                     MeasurePixel{job.input, shape, {matting.colors, {}}, measures});
    runner.each_lane("spans", info.width, info.height, 40, spans);
    runner.each_lane("matte", info.width, info.height, 150, WeighPixel{job.output, shape, spans});
}

}  // namespace warpshop::masks
