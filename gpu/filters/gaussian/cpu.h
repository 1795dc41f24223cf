#pragma once

#include "gpu/cpu/rows.h"

namespace warpshop::filters::gaussian {

/// Blurs the job's input on all threads, and hands each piece to `take` as unrounded, premultiplied levels, which it
/// may change. No piece has more samples than a cpu::PieceLevels holds.
void blur(const Job& job, double sigma, const std::function<void(cpu::Piece, float*)>& take);

}  // namespace warpshop::filters::gaussian
