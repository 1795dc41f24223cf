#pragma once

// A Program as a kernel runs it: a short list of instructions, each applied to all the pixels that a thread holds.

#include "gpu/cuda/context.h"
#include "gpu/filters/fusion/program.h"

namespace warpshop::filters::fusion {

inline constexpr int byte_levels = 1 << 8;
inline constexpr int word_levels = 1 << 16;

/// The kinds below these are AnyFormula's indices.
enum : int { byte_table = std::variant_size_v<AnyFormula>, word_table, linear_on_alpha };

struct Instruction {
    int kind;
    /// Of its formula or byte table in the data, in vectors; or the number of its word table.
    int place;
    Scales scales;
};

struct Instructions {
    int count = 0;
    Instruction list[2 * most_stages] = {};
};

/// Where the instructions find their formulas and tables, on the device.
struct Operands {
    const uint4* data;
    int vectors;
    const uint16_t* word_tables;
};

struct Code {
    Operands operands;
    /// It has a formula of whole pixels.
    bool takes_pixels;
    /// One for each list of stages.
    std::vector<Instructions> programs;
};

/// Uploads what the stages need, into the scratch slots 0 and 1.
Code assemble(cuda::Context& gpu, std::initializer_list<Stages> lists, int colors);

/// Four levels a row: an RGBA pixel, or four gray pixels side by side.
template <int Rows>
using Quads = float[Rows][4];

template <size_t Index = 0, class Visit>
__device__ __forceinline__ void visit_formula(int kind, const uint4* place, const Visit& visit) {
    if constexpr (Index < std::variant_size_v<AnyFormula>) {
        using Formula = std::variant_alternative_t<Index, AnyFormula>;
        if (kind == Index) return visit(*reinterpret_cast<const Formula*>(place));
        visit_formula<Index + 1>(kind, place, visit);
    }
}

/// Adding 2^23 leaves a whole level in a float's low bits, with no conversion instruction.
__device__ __forceinline__ uint32_t level_bits(float level) { return __float_as_uint(level + 0x1p23F); }

__device__ __forceinline__ float rounded(float level, float full) {
    return __fadd_rd(__fadd_rd(fminf(fmaxf(level, 0.F), full), 0.5F), 0x1p23F) - 0x1p23F;
}

template <bool Gray, int Rows, class Map>
__device__ __forceinline__ void map_colors(Quads<Rows>& quads, const Map& map) {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
#pragma unroll
        for (int part = 0; part < (Gray ? 4 : 3); ++part) quads[row][part] = map(Gray ? 0 : part, quads[row][part]);
    }
}

/// The same values as the formula's, with its choices made once for all rows.
template <bool Gray, int Rows>
__device__ __forceinline__ void apply(const Linear linear, const Scales&, Quads<Rows>& quads) {
    if (linear.divides) {
        // Only whole levels are divided, and for those one correction of the product gives the exact quotient.
        const float divisor = linear.factors[0];
        const float inverse = __frcp_rn(divisor);
        map_colors<Gray>(quads, [&](int, float level) {
            const float guess = level * inverse;
            return fmaf(fmaf(-guess, divisor, level), inverse, guess);
        });
    } else if (linear.factors[0] != 0 && linear.factors[1] != 0 && linear.factors[2] != 0) {
        map_colors<Gray>(quads,
                         [&](int c, float level) { return __fmul_rn(level, linear.factors[c]) + linear.offset; });
    } else {
        map_colors<Gray>(quads, linear);
    }
}

template <bool Gray, int Rows, class Formula>
__device__ __forceinline__ void apply(const Formula& formula, const Scales& scales, Quads<Rows>& quads) {
    if constexpr (IsPerChannel<Formula>) {
        map_colors<Gray>(quads, [&](int c, float level) { return map_level<float>(formula, scales, c, level); });
    } else if constexpr (TakesPixels<Formula>) {
        if (scales.makes_gray) return;
#pragma unroll
        for (auto& pixel : quads) formula(pixel);
    } else if (Gray || scales.is_gray) {
        map_colors<Gray>(quads, [&](int, float level) { return formula(level); });
    } else {
#pragma unroll
        for (auto& pixel : quads) {
            const float red = pixel[0];
            const float green = pixel[1];
            const float blue = pixel[2];
#pragma unroll
            for (int c = 0; c < 3; ++c) pixel[c] = formula(c, red, green, blue);
        }
    }
}

template <bool Gray, int Rows, class Formula>
__device__ __forceinline__ void shade(const Formula& formula, int2 corner, Quads<Rows>& quads) {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
#pragma unroll
        for (int part = 0; part < (Gray ? 4 : 3); ++part)
            quads[row][part] *= formula(place_of(corner.x + (Gray ? part : 0)), static_cast<float>(corner.y + row));
    }
}

/// `corner` is the place of the first level in the whole picture.
template <bool Gray, bool WithPixels, int Rows>
__device__ __forceinline__ void execute(const Instruction& instruction, const Operands& operands, int2 corner,
                                        Quads<Rows>& quads) {
    const uint4* place = operands.data + instruction.place;
    const float full = instruction.scales.output;
    if (instruction.kind == byte_table) {
        const auto* table = reinterpret_cast<const float*>(place);
        map_colors<Gray>(quads,
                         [&](int c, float level) { return table[c * byte_levels + level_bits(level) % byte_levels]; });
    } else if (instruction.kind == word_table) {
        const uint16_t* table = operands.word_tables + instruction.place * 3 * word_levels;
        map_colors<Gray>(quads, [&](int c, float level) {
            return static_cast<float>(__ldg(table + c * word_levels + level_bits(level) % word_levels));
        });
    } else if (instruction.kind == linear_on_alpha) {
#pragma unroll
        for (auto& pixel : quads) {
            pixel[3] = (*reinterpret_cast<const Linear*>(place))(0, pixel[3]);
            if (full != 1) pixel[3] = rounded(pixel[3], full);
        }
    } else {
        visit_formula(instruction.kind, place, [&]<class Formula>(const Formula& formula) {
            if constexpr (Shades<Formula>) {
                shade<Gray>(formula, corner, quads);
            } else if constexpr (WithPixels || !TakesPixels<Formula>) {
                apply<Gray>(formula, instruction.scales, quads);
            }
        });
        if (full != 1) map_colors<Gray>(quads, [&](int, float level) { return rounded(level, full); });
    }
}

}  // namespace warpshop::filters::fusion
