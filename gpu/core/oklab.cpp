#include "gpu/core/oklab.h"

#include <algorithm>

namespace warpshop {

OklabOf<double> oklab_of(const Triple& color, const Colors& colors) {
    Triple values{};
    std::ranges::transform(color, values.begin(),
                           [&](double stored) { return to_light(stored, colors.working_gamma()); });
    values = srgb_to_cones * to_srgb(colors.primaries) * values;
    for (double& value : values) value = std::cbrt(std::max<double>(least_cone_response, value));
    const auto [lightness, a, b] = roots_to_oklab * values;
    return {lightness, a, b};
}

OklabMover::Rows::Rows(const Matrix3& matrix) {
    for (size_t index = 0; index < 9; ++index)
        at[index / 3][index % 3] = static_cast<float>(matrix.at(index / 3).at(index % 3));
}

OklabMover::OklabMover(const Colors& colors, float full_scale)
    : to_cones_(srgb_to_cones * to_srgb(colors.primaries)),
      from_cones_(inverse(srgb_to_cones * to_srgb(colors.primaries))),
      to_oklab_(roots_to_oklab),
      from_oklab_(inverse(roots_to_oklab)),
      gamma_(colors.working_gamma()),
      full_scale_(full_scale),
      per_level_(1 / full_scale) {}

}  // namespace warpshop
