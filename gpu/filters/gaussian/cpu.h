#pragma once

#include "gpu/cpu/rows.h"

namespace warpshop::filters::gaussian {

/// Gets a piece as unrounded, premultiplied levels, which it may change. A cpu::PieceLevels would hold them.
using Take = std::function<void(cpu::Piece, float*)>;

/// Blurs the job's input by its step's `sigma`, on all threads.
void blur(const Job& job, const Take& take);
/// For a radius above widest_direct_radius.
void blur_with_sweeps(const Job& job, const Take& take);

}  // namespace warpshop::filters::gaussian
