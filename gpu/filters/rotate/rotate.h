#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::rotate {

enum class Interpolation { bilinear, nearest, bicubic };
enum class Edge { zero, transparent, clamp, mirror, wrap, wrap_x };
enum class Size { keep, expand, crop, ratio };

inline constexpr int widest_gpu_tile = 128;
inline constexpr int tallest_gpu_tile = 64;

void run_cpu(const Job& job);
void run_tuned(const Job& job);
void run_naive(const Job& job);
void run_texture(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::rotate
