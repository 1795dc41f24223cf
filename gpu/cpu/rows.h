#pragma once

#include <array>

#include "gpu/core/filter.h"
#include "gpu/core/pixel.h"

/// Pieces of rows as float levels, so that a filter is written once for all formats. Float arrays are read and
/// written in whole vectors, so they need room for 16 more values; a picture is never written past the piece.
namespace warpshop::cpu {

/// How floats hold the colour of a picture with alpha. Filters that mix neighbours want it premultiplied.
enum class Alpha { straight, premultiplied };

/// `count` pixels of row `y`, from column `x` on.
struct Piece {
    int x;
    int y;
    int count;
};

struct Reading {
    Alpha alpha = Alpha::straight;
    /// For the columns of a piece that lie outside the picture; its row must lie inside.
    Border border = Border::clamp;
    /// Gray becomes opaque RGBA.
    bool as_rgba = false;
};

void read_row(const ImageView& image, Piece piece, float* levels, const Reading& reading = {});
/// Rounds and saturates, and gives an opaque picture full alpha.
void write_row(const float* levels, const ImageView& image, Piece piece, Alpha alpha = Alpha::straight);

/// The most pixels in a piece of for_each_piece.
inline constexpr int piece_pixels = 512;
/// Floats for one such piece.
struct alignas(64) PieceLevels : std::array<float, 4 * piece_pixels + 16> {};

/// Calls `work` on all threads for pieces that cover the output and fit the cache.
void for_each_piece(const Job& job, const std::function<void(Piece)>& work);

}  // namespace warpshop::cpu
