#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::gaussian {

/// Above this sigma, a GPU may blur an 8-bit picture in cells of so many pixels a side.
inline constexpr double widest_at_full_size = 8;
inline constexpr int cell_side = 4;

/// At most so many pixels make a cell, where a GPU reduces a picture of integers along one axis. 0 for none.
constexpr int longest_cell(double sigma) { return sigma > 24 ? 16 : sigma > 16 ? 8 : 0; }

/// For a step with a `sigma`.
std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted);

/// Gives Filter::can_round to a CPU variant that keeps the depth.
void run_and_round(const Job& job, void (*run)(const Job&));

void run_cpu(const Job& job);
void run_tuned(const Job& job);
bool run_packed(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::gaussian
