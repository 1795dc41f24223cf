// A warp owns a small tile. Its lanes test 32 trails at a time against it, and then the legs of each that touches
// it, a leg a lane. All then walk the few legs that can be their stroke's strongest somewhere in the tile.

#include <algorithm>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/masks/trails.h"

namespace warpshop::masks {
namespace {

constexpr int warp_rows = 8;
constexpr int block_warps = 8;

struct Sheet {
    /// Null where nothing was painted before.
    ImageView earlier;
    ImageView plane;
    PixelMap to_plane;
    int left;
    int top;
};

template <bool MayBend>
__global__ void __launch_bounds__(block_warps* cuda::warp_size)
    paint(cuda::Slice slice, Sheet sheet, const Trail* __restrict__ trails, int trail_count,
          const Leg* __restrict__ legs) {
    const int left = (blockIdx.x * block_warps + threadIdx.y) * cuda::warp_size;
    const int top = slice.block_y() * warp_rows;
    const Rect tile{left, top, left + cuda::warp_size, top + warp_rows};
    const int x = left + threadIdx.x;
    const auto is_inside = [&](int row) { return x < sheet.plane.info.width && top + row < sheet.plane.info.height; };

    float values[warp_rows];
    float strengths[warp_rows] = {};
#pragma unroll
    for (int row = 0; row < warp_rows; ++row) {
        values[row] = sheet.earlier.data != nullptr && is_inside(row) ? sheet.earlier.row<float>(top + row)[x] : 0;
    }
    const Patch patch = Patch::around(sheet.to_plane, sheet.left + left, sheet.top + top, cuda::warp_size, warp_rows);
    // What the stroke in hand is known to reach everywhere in the tile.
    float assured = 0;
    int stroke = -1;
    bool erases = false;
    const auto lay_down = [&] {
        assured = 0;
#pragma unroll
        for (int row = 0; row < warp_rows; ++row) {
            values[row] = laid_down(values[row], strengths[row], erases);
            strengths[row] = 0;
        }
    };

    for (int first = 0; first < trail_count; first += cuda::warp_size) {
        const int own = first + threadIdx.x;
        unsigned touching = __ballot_sync(cuda::all_lanes, own < trail_count && trails[own].reach.meets(tile));
        for (; touching != 0; touching &= touching - 1) {
            const Trail trail = trails[first + __ffs(touching) - 1];
            if (trail.stroke != stroke) lay_down();
            stroke = trail.stroke;
            erases = trail.erases;
            const int own_leg = trail.first_leg + threadIdx.x;
            const StrengthBounds bounds =
                own_leg < trail.end_leg ? legs[own_leg].strength_over(patch) : StrengthBounds{};
            float least = bounds.least;
            for (int apart = cuda::warp_size / 2; apart > 0; apart /= 2)
                least = at_least(least, __shfl_xor_sync(cuda::all_lanes, least, apart));
            const unsigned surest = __ballot_sync(cuda::all_lanes, bounds.least == least && least > assured);
            assured = at_least(assured, least);
            unsigned strong = __ballot_sync(cuda::all_lanes, bounds.most > assured) | (surest & (0 - surest));
            for (; strong != 0; strong &= strong - 1) {
                const Leg leg = legs[trail.first_leg + __ffs(strong) - 1];
#pragma unroll
                for (int row = 0; row < warp_rows; ++row) {
                    const Place place =
                        sheet.to_plane.template at<MayBend>(place_of(sheet.left + x), place_of(sheet.top + top + row));
                    strengths[row] = at_least(leg.strength_at(place), strengths[row]);
                }
            }
        }
    }
    lay_down();
#pragma unroll
    for (int row = 0; row < warp_rows; ++row) {
        if (is_inside(row)) sheet.plane.row<float>(top + row)[x] = values[row];
    }
}

/// How many legs a pixel meets, on average along the row where they lie thickest.
double most_legs_per_pixel(const Trails& trails, const ImageInfo& info) {
    std::vector<std::pair<int, int>> changes;
    for (const Trail& trail : trails.list) {
        const int columns = std::min(trail.reach.right - trail.reach.left + cuda::warp_size, info.width);
        const int load = columns * (trail.end_leg - trail.first_leg);
        changes.emplace_back(trail.reach.top, load);
        changes.emplace_back(trail.reach.bottom, -load);
    }
    std::sort(changes.begin(), changes.end());
    double load = 0;
    double most = 0;
    for (const auto& change : changes) most = std::max(most, load += change.second);
    return most / info.width;
}

}  // namespace

void run_on_gpu(const Job& job, const Painting& painting) {
    const Trails trails(painting, job);
    const ImageInfo& info = job.output.info;
    const double work =
        100 + static_cast<double>(trails.list.size()) + 40.0 * warp_rows * most_legs_per_pixel(trails, info);
    const cuda::Grid grid{divide_up(info.width, block_warps * cuda::warp_size), divide_up(info.height, warp_rows),
                          dim3(cuda::warp_size, block_warps), work};
    const bool paints = !trails.list.empty();
    job.gpu->launch("paint", painting.space.from_picture.is_affine() ? paint<false> : paint<true>, grid,
                    Sheet{job.input, job.output, PixelMap(painting.space.from_picture), job.left, job.top},
                    paints ? job.gpu->upload(0, trails.list) : nullptr, static_cast<int>(trails.list.size()),
                    paints ? job.gpu->upload(1, trails.legs) : nullptr);
}

}  // namespace warpshop::masks
