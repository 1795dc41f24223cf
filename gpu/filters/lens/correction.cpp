#include "gpu/filters/lens/correction.h"

#include "gpu/core/error.h"

namespace warpshop::filters::lens {
namespace {

/// The most that the input may be scaled by, for all of the result's border to show a part of it.
double room_for(const Correction& correction, const ImageInfo& input) {
    constexpr int pieces = 32;
    const auto [x, y] = correction.center;
    double least = INFINITY;
    for (int piece = 0; piece <= pieces; ++piece) {
        const double across = input.width * static_cast<double>(piece) / pieces - x;
        const double down = input.height * static_cast<double>(piece) / pieces - y;
        // A point on the border moves along its ray, so it stays inside while its factor is at most 1.
        for (const Point edge : {Point{across, -y}, {across, input.height - y}, {-x, down}, {input.width - x, down}})
            least = std::min(least, 1 / correction.bends[1].factor_at(std::hypot(edge.x, edge.y) / correction.unit));
    }
    return least;
}

/// The bend that gives at r what this one gives at `scale` times r.
Bend zoomed(Bend bend, double scale) {
    for (int term = 0; term < Bend::terms; ++term) bend.factors[term] *= std::pow(scale, term + 1);
    return bend;
}

void fill_frame(Correction& correction, const ImageInfo& input) {
    double scale = 1;
    for (int round = 0; round < 8; ++round) {
        const double room = std::min(room_for(correction, input), correction.keeps_scale ? 1 / scale : INFINITY);
        scale *= room;
        for (Bend& bend : correction.bends) bend = zoomed(bend, room);
    }
}

}  // namespace

Warp Correction::warp(size_t channel) const {
    if (bends.at(channel) == Bend()) return {};
    const Affine to_picture = Affine::shift(center.x, center.y) * Affine::scale(unit, unit);
    return {to_picture.inverse(), bends.at(channel), to_picture};
}

Correction correction_of(const Step& step, const ImageInfo& input) {
    Correction correction{{{input.width / 2.0, input.height / 2.0}, std::hypot(input.width, input.height) / 2}};
    if (const Capture* capture = step.capture.facts.get();
        capture != nullptr && capture->lens && step.text("profile") == "on") {
        correction = {*capture->lens};
        correction.center = {correction.center.x * input.width, correction.center.y * input.height};
        correction.unit *= input.width;
    }
    correction.stops[0] += 2 * step.number("vignetting");
    const std::array fringes{step.number("red"), 0.0, step.number("blue")};
    for (size_t channel = 0; channel < fringes.size(); ++channel) {
        Bend& bend = correction.bends.at(channel);
        bend.factors[2] -= 0.15 * step.number("distortion");
        for (double& factor : bend.factors)
            factor *= 1 + (input.is_gray() || input.has_alpha ? 0 : 0.003 * fringes.at(channel));
    }
    if (correction.bends[1] != Bend()) fill_frame(correction, input);
    if (!correction.bends[1].keeps_order()) throw UsageError("lens: so much distortion would fold the picture over");
    return correction;
}

}  // namespace warpshop::filters::lens
