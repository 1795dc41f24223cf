#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::gaussian {

/// Above this sigma, a GPU may blur an 8-bit picture in cells of so many pixels a side.
inline constexpr double widest_at_full_size = 8;
inline constexpr int cell_side = 4;

/// For a step with a `sigma`.
std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted);

/// Whether the step's `cpu` and `tuned` variants can store their result at a lower depth than their input's.
bool can_round(const Step& step, const ImageInfo& input);
/// Gives that to a CPU variant that keeps the depth.
void run_and_round(const Job& job, void (*run)(const Job&));

void run_cpu(const Job& job);
void run_tuned(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::gaussian
