#pragma once

#include "gpu/cpu/rows.h"
#include "gpu/filters/grayscale/point.h"

namespace warpshop::filters::grayscale {

/// One level a pixel, as `grayscale` stores it. The piece must lie inside the picture.
void read_luma(const ImageView& image, cpu::Piece piece, const Luma& luma, float* levels);

/// Stores one level a pixel in the job's output: as gray, or as three equal colours with the input's alpha.
void write_gray(const float* levels, const Job& job, cpu::Piece piece);

}  // namespace warpshop::filters::grayscale
