#include "gpu/core/color_conversion.h"

#include <algorithm>

namespace warpshop {

float Colors::working_gamma() const {
    const float rounded = std::round(20 * gamma) / 20;
    return rounded >= 2 && rounded <= 2.5F ? 0 : rounded;
}

Triple operator*(const Matrix3& matrix, const Triple& column) {
    Triple product{};
    for (size_t row = 0; row < 3; ++row)
        product[row] = matrix[row][0] * column[0] + matrix[row][1] * column[1] + matrix[row][2] * column[2];
    return product;
}

Matrix3 operator*(const Matrix3& outer, const Matrix3& inner) {
    Matrix3 product{};
    for (size_t column = 0; column < 3; ++column) {
        const Triple made = outer * Triple{inner[0][column], inner[1][column], inner[2][column]};
        for (size_t row = 0; row < 3; ++row) product[row][column] = made[row];
    }
    return product;
}

Matrix3 inverse(const Matrix3& matrix) {
    const auto cofactor = [&matrix](size_t row, size_t column) {
        const auto at = [&](size_t down, size_t across) { return matrix[(row + down) % 3][(column + across) % 3]; };
        return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    };
    const double volume = matrix[0][0] * cofactor(0, 0) + matrix[0][1] * cofactor(0, 1) + matrix[0][2] * cofactor(0, 2);
    Matrix3 inverted{};
    for (size_t index = 0; index < 9; ++index) inverted[index % 3][index / 3] = cofactor(index / 3, index % 3) / volume;
    return inverted;
}

Matrix3 to_srgb(const Primaries& primaries) {
    Matrix3 matrix{};
    for (size_t row = 0; row < 3; ++row) std::ranges::copy(primaries.to_srgb[row], matrix[row].begin());
    return matrix;
}

Primaries primaries_of(const Matrix3& to_srgb) {
    constexpr double unseen = 0.01;
    constexpr double absurd = 100;
    const Matrix3 back = inverse(to_srgb);
    const Triple white = to_srgb * Triple{1, 1, 1};
    Primaries primaries;
    bool differs = false;
    for (size_t row = 0; row < 3; ++row) {
        for (size_t column = 0; column < 3; ++column) {
            const double entry = to_srgb[row][column] / white[row];
            if (!(std::abs(entry) < absurd) || !(std::abs(back[row][column]) < absurd)) return {};
            differs = differs || std::abs(entry - primaries.to_srgb[row][column]) >= unseen;
            primaries.to_srgb[row][column] = static_cast<float>(entry);
        }
    }
    return differs ? primaries : Primaries();
}

Triple weights_in(const Primaries& primaries, const Triple& in_srgb) {
    return (Matrix3{in_srgb} * to_srgb(primaries))[0];
}

PrimariesChange::PrimariesChange(const Primaries& from, const Primaries& to) : clips_(to == Primaries() && from != to) {
    const Matrix3 matrix = inverse(to_srgb(to)) * to_srgb(from);
    for (size_t row = 0; row < 3; ++row) {
        of_red_[row] = static_cast<float>(matrix[row][0]);
        of_blue_[row] = static_cast<float>(matrix[row][2]);
    }
}

}  // namespace warpshop
