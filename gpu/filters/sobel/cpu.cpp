#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/grayscale/cpu.h"
#include "gpu/filters/sobel/sobel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/sobel/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::sobel::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

/// Each row starts one pixel to the left of the results. Floats hold the sums of 16-bit levels exactly.
void edge_strengths(const std::array<float*, 3>& rows, int count, int channels, float scale, bool floored,
                    float* results) {
    const auto [above, middle, below] = rows;
    const int right = 2 * channels;
    const FloatVector two = splat(2);
    const auto kept = hn::Gt(each_pixel(0, 0, 0, channels == 4 ? 1 : 0), splat(0));
    for (int i = 0; i < count * channels; i += lanes) {
        const FloatVector falling = load(below + i + right) - load(above + i);
        const FloatVector rising = load(above + i + right) - load(below + i);
        const FloatVector across = hn::MulAdd(two, load(middle + i + right) - load(middle + i), falling + rising);
        const FloatVector down =
            hn::MulAdd(two, load(below + i + channels) - load(above + i + channels), falling - rising);
        const FloatVector strength = (hn::Abs(across) + hn::Abs(down)) * splat(scale);
        store(hn::IfThenElse(kept, load(middle + i + channels), floored ? hn::Floor(strength) : strength), results + i);
    }
}

/// The same for `count` pixels of 8-bit gray, straight from the picture and in 16 bits.
void gray8_strengths(const std::array<const uint8_t*, 3>& rows, int count, float scale, uint8_t* results) {
    const auto [above, middle, below] = rows;
    for (int i = 0; i < count; i += short_lanes) {
        const ShortVector falling = load_shorts(below + i + 2) - load_shorts(above + i);
        const ShortVector rising = load_shorts(above + i + 2) - load_shorts(below + i);
        const ShortVector beside = load_shorts(middle + i + 2) - load_shorts(middle + i);
        const ShortVector under = load_shorts(below + i + 1) - load_shorts(above + i + 1);
        ShortVector strength = hn::Abs(falling + rising + beside + beside) + hn::Abs(falling - rising + under + under);
        if (scale != 1) {
            // At most 2040 times 16, so each product goes back into its own half of a 32-bit lane.
            const auto scaled = [&](IntVector part) {
                return hn::ConvertTo(Ints(), hn::ConvertTo(Floats(), part) * splat(scale));
            };
            const IntVector pairs = hn::BitCast(Ints(), strength);
            strength = hn::BitCast(Shorts(), scaled(pairs & hn::Set(Ints(), 0xffff)) |
                                                 hn::ShiftLeft<16>(scaled(hn::ShiftRight<16>(pairs))));
        }
        store_within(to_bytes(strength), results + i, count - i);
    }
}

}  // namespace warpshop::filters::sobel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::sobel {

HWY_EXPORT(edge_strengths);
HWY_EXPORT(gray8_strengths);

namespace {

/// The piece with one more pixel at each end.
void read_padded_luma(const ImageView& image, cpu::Piece piece, float* levels) {
    const int first = std::max(piece.x - 1, 0);
    const int end = std::min(piece.x + piece.count + 1, image.info.width);
    grayscale::read_luma(image, {first, piece.y, end - first}, {}, levels + (first - piece.x + 1));
    if (first == piece.x) levels[0] = levels[1];
    if (end == piece.x + piece.count) levels[piece.count + 1] = levels[piece.count];
}

void gray8_row(const Job& job, int y, float scale) {
    const int width = job.input.info.width;
    const auto strengths = HWY_DYNAMIC_DISPATCH(gray8_strengths);
    const auto row = [&](int offset) {
        return job.input.row<const uint8_t>(clamp_index(y + offset, job.input.info.height));
    };
    const std::array rows{row(-1), row(0), row(1)};
    auto* results = job.output.row<uint8_t>(y);
    strengths(rows, width - 2, scale, results + 1);
    for (const int x : {0, width - 1}) {
        uint8_t square[3][64] = {};
        for (int j = 0; j < 3; ++j) {
            for (int i = 0; i < 3; ++i) square[j][i] = rows[j][clamp_index(x + i - 1, width)];
        }
        strengths({square[0], square[1], square[2]}, 1, scale, results + x);
    }
}

}  // namespace

void run_cpu(const Job& job) {
    const ImageInfo& info = job.input.info;
    const auto scale = static_cast<float>(job.step.number("scale"));
    if (info.format == PixelFormat::gray8) return cpu::for_each_row(job, [&](int y) { gray8_row(job, y, scale); });
    const bool by_luma = info.is_gray() || job.step.choice<Color>("color") == Color::luma;
    const int channels = by_luma ? 1 : 4;
    constexpr int tile_samples = 8192;
    cpu::for_each_tile(job, tile_samples / channels, 64, [&](const cpu::Tile& tile) {
        const size_t pitch = cpu::scratch_pitch<float>((tile.width + 2) * channels);
        const cpu::Scratch<float> scratch(4 * pitch);
        std::array rows{scratch.data(), scratch.data() + pitch, scratch.data() + 2 * pitch};
        float* results = scratch.data() + 3 * pitch;
        for (int y = tile.y - 2; y < tile.y + tile.height; ++y) {
            std::rotate(rows.begin(), rows.begin() + 1, rows.end());
            const int below = clamp_index(y + 1, info.height);
            by_luma ? read_padded_luma(job.input, {tile.x, below, tile.width}, rows[2])
                    : cpu::read_row(job.input, {tile.x - 1, below, tile.width + 2}, rows[2]);
            if (y < tile.y) continue;
            HWY_DYNAMIC_DISPATCH(edge_strengths)
            (rows, tile.width, channels, scale, info.depth() != Depth::f32, results);
            const cpu::Piece piece{tile.x, y, tile.width};
            by_luma ? grayscale::write_gray(results, job, piece) : cpu::write_row(results, job.output, piece);
        }
    });
}

}  // namespace warpshop::filters::sobel
#endif
