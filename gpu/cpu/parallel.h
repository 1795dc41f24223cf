#pragma once

#include "gpu/core/filter.h"

namespace warpshop::cpu {

/// Throws Cancelled once the job's stop is requested.
void check_stop(const Job& job);

/// Calls `work(first, end)` on all threads for bands that cover [0, count), and checks the stop before each.
void for_each_band(const Job& job, int count, int band_size, const std::function<void(int, int)>& work);

/// The same for the output's rows, in bands that share the work evenly. Work that must warm up for each band asks
/// for `least_rows`, and gets them unless that would leave a thread idle.
void for_each_row_band(const Job& job, int least_rows, const std::function<void(int, int)>& work);

/// Calls `work(y)` on all threads for each row of the output, and checks the stop before each.
void for_each_row(const Job& job, const std::function<void(int)>& work);

/// `copy_pixels` on all threads.
void copy_in_parallel(const ImageView& from, const ImageView& to);
/// For a step that changes nothing.
void copy_input(const Job& job);

struct Tile {
    int x;
    int y;
    int width;
    int height;
};

/// Calls `work` on all threads for tiles of at most this size that cover the output, and checks the stop before each.
void for_each_tile(const Job& job, int width, int height, const std::function<void(const Tile&)>& work);

}  // namespace warpshop::cpu
