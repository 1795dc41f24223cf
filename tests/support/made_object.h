#pragma once

#include <algorithm>
#include <cmath>

#include "gpu/core/image.h"
#include "gpu/core/mask.h"
#include "gpu/core/selection.h"

namespace warpshop::test {

/// An orange flower of five petals on a blue ground, both mottled and noisy, with an outline that is known exactly.
struct MadeObject {
    int width;
    int height;

    /// In pixels, and positive inside. It is exact near the outline.
    double depth(double x, double y) const {
        const double angle = 5 * std::atan2(y - height / 2.0, x - width / 2.0);
        const double radius = height * (0.3 + 0.07 * std::cos(angle));
        return (radius - std::hypot(x - width / 2.0, y - height / 2.0)) /
               std::hypot(1.0, height * 0.35 * std::sin(angle) / radius);
    }

    Image picture() const {
        constexpr std::array<double, 3> inside{190, 110, 60};
        constexpr std::array<double, 3> outside{80, 125, 140};
        Image image = make_noise({width, height}, 1);
        for (int y = 0; y < height; ++y) {
            auto* sample = image.view().row<uint8_t>(y);
            for (int x = 0; x < width; ++x, sample += 4) {
                const double share = std::clamp(depth(x + 0.5, y + 0.5) + 0.5, 0.0, 1.0);
                const double mottle = 15 * std::sin(90.0 * x / width) * std::sin(70.0 * y / height);
                for (size_t c = 0; c < 3; ++c) {
                    sample[c] = static_cast<uint8_t>(std::lerp(outside[c] + mottle, inside[c] - mottle, share) +
                                                     sample[c] / 20.0);
                }
            }
        }
        return image;
    }

    /// With an outline that strays by up to `error` of the width, as the model's does.
    Shape shape(double error = 0.004) const {
        Outline outline;
        for (int y = 0; y < outline_side; ++y) {
            for (int x = 0; x < outline_side; ++x) {
                const double inside =
                    depth((x + 0.5) * width / outline_side, (y + 0.5) * height / outline_side) / width +
                    error * std::sin(x / 5.0 + y / 7.0);
                outline.cells.push_back(
                    static_cast<int8_t>(Outline::sure * std::clamp(inside * outline_side, -1.0, 1.0)));
            }
        }
        return {.form = Form::object,
                .selection = {std::make_shared<const Selection>(Selection{{{{0.5, 0.5}}}, 0, std::move(outline)})}};
    }

    /// How far from the outline the farthest pixel lies that a gray8 mask has on the wrong side.
    double worst_error(const ImageView& mask) const {
        double worst = 0;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const double inside = depth(x + 0.5, y + 0.5);
                worst = std::max(worst, mask.row<uint8_t>(y)[x] > 127 ? -inside : inside);
            }
        }
        return worst;
    }
};

}  // namespace warpshop::test
