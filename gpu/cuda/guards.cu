#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/cuda/guards.h"

namespace warpshop::cuda {
namespace {

constexpr int guard_threads = 256;
constexpr uint32_t magenta = 0xFFFF00FF;

/// A plane's sizes in bytes. Its pitch is a multiple of 4.
struct Extent {
    size_t guard;
    size_t pitch;
    size_t row_bytes;
    size_t rows;
};

Extent extent_of(const sandbox::Plane& plane) {
    return {guard_bytes(plane), plane.pitch, plane.row_bytes(), static_cast<size_t>(plane.height)};
}

Grid line_of_threads(size_t count) {
    return {static_cast<int>(divide_up<size_t>(count, guard_threads)), 1, dim3(guard_threads), 20};
}

/// A thread for each word of each row.
Grid words_of_rows(const Extent& extent) {
    const auto columns = static_cast<int>(divide_up<size_t>(extent.row_bytes, 4 * guard_threads));
    return {columns, static_cast<int>(extent.rows), dim3(guard_threads), 20};
}

__device__ size_t place_in_line() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

/// Of the word at `column`, which counts bytes: the bits that belong to the row.
__device__ uint32_t bits_in_row(size_t column, const Extent& extent) {
    return extent.row_bytes - column >= 4 ? ~0U : (1U << 8 * (extent.row_bytes - column)) - 1;
}

__device__ void note_damage(Damage* damage, size_t place) {
    atomicAdd(&damage->count, 1);
    atomicMin(&damage->first, place);
}

__global__ void fill(Slice, uint4* data, size_t count, uint32_t word) {
    if (place_in_line() < count) data[place_in_line()] = {word, word, word, word};
}

__global__ void poison(Slice slice, std::byte* pixels, Extent extent) {
    const size_t column = 4 * place_in_line();
    if (column >= extent.row_bytes) return;
    auto* word = reinterpret_cast<uint32_t*>(pixels + slice.block_y() * extent.pitch + column);
    const uint32_t inside = bits_in_row(column, extent);
    *word = inside == ~0U ? magenta : (magenta & inside) | (*word & ~inside);
}

/// A thread for each byte of the two bands, and then for each byte between the rows.
__global__ void find_changed_guards(Slice, const uint8_t* band, Extent extent, uint32_t word, Damage* damage) {
    const size_t gap = extent.pitch - extent.row_bytes;
    size_t place = place_in_line();
    if (place >= 2 * extent.guard + gap * extent.rows) return;
    if (place >= 2 * extent.guard) {
        const size_t index = place - 2 * extent.guard;
        place = extent.guard + index / gap * extent.pitch + extent.row_bytes + index % gap;
    } else if (place >= extent.guard) {
        place += extent.pitch * extent.rows;
    }
    if (band[place] != static_cast<uint8_t>(word >> 8 * (place % 4))) note_damage(damage, place);
}

__global__ void find_changed_pixels(Slice slice, const std::byte* pixels, Extent extent, ImageView original,
                                    Damage* damage) {
    const size_t column = 4 * place_in_line();
    if (column >= extent.row_bytes) return;
    const size_t place = slice.block_y() * extent.pitch + column;
    const uint32_t changed = (*reinterpret_cast<const uint32_t*>(pixels + place) ^
                              original.row<const uint32_t>(slice.block_y())[column / 4]) &
                             bits_in_row(column, extent);
    if (changed != 0) note_damage(damage, extent.guard + place + (__ffs(changed) - 1) / 8);
}

}  // namespace

size_t guard_bytes(const sandbox::Plane& plane) {
    return round_up<size_t>(std::clamp<size_t>(64 * plane.pitch, 64 << 10, 2 << 20), 512);
}

void fill_words(Context& context, std::byte* data, size_t bytes, uint32_t word) {
    const size_t count = bytes / sizeof(uint4);
    context.launch("fill", fill, line_of_threads(count), reinterpret_cast<uint4*>(data), count, word);
}

void poison_pixels(Context& context, std::byte* base, const sandbox::Plane& plane) {
    context.launch("poison", poison, words_of_rows(extent_of(plane)), base + plane.offset, extent_of(plane));
}

void inspect_guards(Context& context, const std::byte* base, const sandbox::Plane& plane, uint32_t word,
                    Damage* damage) {
    const Extent extent = extent_of(plane);
    context.launch("guards", find_changed_guards,
                   line_of_threads(2 * extent.guard + (extent.pitch - extent.row_bytes) * extent.rows),
                   reinterpret_cast<const uint8_t*>(base + plane.offset - extent.guard), extent, word, damage);
}

void inspect_pixels(Context& context, const std::byte* base, const sandbox::Plane& plane, const ImageView& original,
                    Damage* damage) {
    context.launch("input", find_changed_pixels, words_of_rows(extent_of(plane)), base + plane.offset, extent_of(plane),
                   original, damage);
}

}  // namespace warpshop::cuda
