#pragma once

#include "gpu/filters/fusion/formula.h"

/// The formulas that the CPU works out a vector at a time. `count` is of samples.
namespace warpshop::filters::fusion {

/// Which samples an operation changes: all of a gray picture's, or some of each RGBA pixel's.
enum class Lanes { gray, colors, alpha };

void apply_linear(const Linear& linear, Lanes changed, float* levels, int count);
/// For floats.
void apply_tone(const exposure::Tone& tone, Lanes changed, float* levels, int count);
void apply_tone(const levels::Tone& tone, Lanes changed, float* levels, int count);
void apply_tone(const curves::Tone& tone, Lanes changed, float* levels, int count);
void apply_matrix(const color::Matrix& matrix, float* levels, int count);
void apply_vibrance(const color::Vibrant& vibrant, float* levels, int count);
/// To the whole levels from 0 to `full`.
void round_levels(float full, Lanes changed, float* levels, int count);

}  // namespace warpshop::filters::fusion
