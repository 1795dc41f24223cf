#pragma once

#include <cmath>
#include <type_traits>

#include "gpu/core/image_view.h"

// A formula is written once, over a lane type `Real`. In a kernel that is a float, and for a table a double. On the CPU
// it is a vector of floats (gpu/cpu/lanes.h), which has these same functions. So a formula says `select` where a choice
// depends on a pixel, and `if (any(...))` to skip work that no lane needs.

/// For a loop over an array that is to stay in a kernel's registers.
#ifdef __CUDA_ARCH__
#define WARPSHOP_UNROLL _Pragma("unroll")
#else
#define WARPSHOP_UNROLL
#endif

namespace warpshop {

template <class T>
concept IsScalar = std::is_arithmetic_v<T>;

template <IsScalar First, IsScalar Second>
WARPSHOP_HD std::common_type_t<First, Second> select(bool condition, First first, Second second) {
    return condition ? first : second;
}
WARPSHOP_HD bool any(bool condition) { return condition; }

/// Unlike std::clamp, these take a NaN to the bound, or to the lower one.
WARPSHOP_HD float at_least(float value, float bound) { return value > bound ? value : bound; }
WARPSHOP_HD float at_most(float value, float bound) { return value < bound ? value : bound; }
WARPSHOP_HD float held_within(float value, float least, float most) { return at_most(at_least(value, least), most); }

/// One instruction each, for where it does not matter what becomes of a NaN.
WARPSHOP_HD float larger_of(float first, float second) { return fmaxf(first, second); }
WARPSHOP_HD float smaller_of(float first, float second) { return fminf(first, second); }

/// Held within 0 and 1, which costs a kernel nothing.
template <class Real>
WARPSHOP_HD Real saturated(const Real& value) {
#ifdef __CUDA_ARCH__
    return __saturatef(value);
#else
    return held_within(value, 0, 1);
#endif
}

template <IsScalar Real>
WARPSHOP_HD Real magnitude(Real value) {
    return std::abs(value);
}
template <IsScalar Real>
WARPSHOP_HD Real with_sign_of(Real value, Real sign) {
    return std::copysign(value, sign);
}
WARPSHOP_HD float whole_part(float value) { return truncf(value); }
WARPSHOP_HD float square_root(float value) { return sqrtf(value); }
WARPSHOP_HD float power_of_two(float exponent) { return exp2f(exponent); }
/// Rounded once or twice, whichever is faster.
WARPSHOP_HD float multiply_add(float first, float second, float summand) { return first * second + summand; }

/// Never fused with a sum, so that it rounds alike on every processor.
WARPSHOP_HD float rounded_product(float first, float second) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(first, second);
#else
    return first * second;
#endif
}

/// Within two units of the last place, in a quarter of a kernel's instructions for an exact division.
WARPSHOP_HD float quick_quotient(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
    return __fdividef(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

/// Of a base that is not negative. Floats are within a millionth for the values of a picture.
template <IsScalar Real>
WARPSHOP_HD Real power(Real base, Real exponent) {
    if (exponent == 1) return base;
#ifdef __CUDA_ARCH__
    // Three instructions in place of fifty. __powf takes six more, for denormal numbers.
    if constexpr (sizeof(Real) == sizeof(float)) {
        asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(base) : "f"(base));
        asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(base) : "f"(base * exponent));
    }
    if constexpr (sizeof(Real) == sizeof(double)) base = std::pow(base, exponent);
    return base;
#else
    return std::pow(base, exponent);
#endif
}

/// The type of a formula's constants: a double beside doubles, and else a float.
template <class Real>
using ConstantOf = std::conditional_t<std::is_same_v<Real, double>, double, float>;

/// For what a lane type cannot say, such as arithmetic in integers.
template <class Function, IsScalar... Reals>
WARPSHOP_HD float lane_by_lane(const Function& function, Reals... values) {
    return function(values...);
}

/// `value_of(piece)` for the last of `count` pieces, at most 16, that `place` has reached; or else for the first.
template <IsScalar Real, class Piece, class Start, class Value>
WARPSHOP_HD Real piecewise(Real place, const Piece* pieces, int count, const Start& start_of, const Value& value_of) {
    // A binary search, in which all threads of a warp take the same number of steps. The last piece is repeated to 16.
    for (int step = 8; step > 0; step /= 2) {
        if (step < count && place >= start_of(pieces[step])) pieces += step;
    }
    return value_of(*pieces);
}

template <class Real>
struct alignas(2 * sizeof(Real)) PairOf {
    Real first;
    Real second;
};

/// `index` is a whole number.
WARPSHOP_HD float look_up(const float* table, float index) { return table[static_cast<int>(index)]; }

/// The entry at `index` of two tables with room for 16, mixed so that `share` is the second's.
WARPSHOP_HD PairOf<float> look_up_between(const PairOf<float>* first, const PairOf<float>* second, float share,
                                          float index) {
    const PairOf<float> one = first[static_cast<int>(index)];
    const PairOf<float> other = second[static_cast<int>(index)];
    return {one.first + share * (other.first - one.first), one.second + share * (other.second - one.second)};
}

/// The lowest and the highest of values that rise from lane to lane.
WARPSHOP_HD float first_lane(float value) { return value; }
WARPSHOP_HD float last_lane(float value) { return value; }

// A column is an int in a kernel, and on the CPU one for each lane.

WARPSHOP_HD float place_of(int column) { return static_cast<float>(column); }

template <class Column>
using RealAt = decltype(place_of(std::declval<Column>()));

WARPSHOP_HD float read_at(const float* row, int column) { return row[column]; }
WARPSHOP_HD void write_at(float* row, int column, float value) { row[column] = value; }

WARPSHOP_HD int first_column(int column) { return column; }
WARPSHOP_HD int last_column(int column) { return column; }
/// With those of a last vector that lie beyond the row, for memory that has room for them.
WARPSHOP_HD int whole_vector(int column) { return column; }

/// Here a column is two floats wide. The row begins at an even one, and has room for a whole last vector.
WARPSHOP_HD PairOf<float> read_pair(const float* row, int column) {
    return reinterpret_cast<const PairOf<float>*>(row)[column];
}
WARPSHOP_HD void write_pair(float* row, int column, float first, float second) {
    reinterpret_cast<PairOf<float>*>(row)[column] = {first, second};
}

/// Here a column is eight floats wide. The row begins at an even one.
WARPSHOP_HD void read_eight(const float* row, int column, float* values) {
    WARPSHOP_UNROLL
    for (int index = 0; index < 8; index += 2) {
        const PairOf<float> pair = *reinterpret_cast<const PairOf<float>*>(row + 8 * column + index);
        values[index] = pair.first;
        values[index + 1] = pair.second;
    }
}

WARPSHOP_HD void add_eight(float* row, int column, const float* values) {
    WARPSHOP_UNROLL
    for (int index = 0; index < 8; index += 2) {
        auto& sum = *reinterpret_cast<PairOf<float>*>(row + 8 * column + index);
        sum = {sum.first + values[index], sum.second + values[index + 1]};
    }
}

/// Smoothstep: it rises from 0 at `start` to 1 at `start + width`, flat at both ends.
template <class Real>
WARPSHOP_HD Real smooth_rise(const Real& value, float start, float width) {
    const Real t = saturated<Real>((value - start) * (1 / width));
    return t * t * (3 - 2 * t);
}

}  // namespace warpshop
