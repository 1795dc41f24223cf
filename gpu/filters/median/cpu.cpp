#include <algorithm>
#include <limits>

#include "gpu/cpu/parallel.h"
#include "gpu/cpu/scratch.h"
#include "gpu/filters/median/median.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/median/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::median::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

/// Samples are ranked as signed integers of their own size, which every instruction set can compare.
template <class T>
using Key = hwy::MakeSigned<T>;
template <class T>
using Keys = hn::ScalableTag<Key<T>>;
template <class T>
using KeyVector = hn::Vec<Keys<T>>;
template <class T>
constexpr int key_lanes = static_cast<int>(hn::MaxLanes(Keys<T>()));

/// Between a sample's bits and its key, in either direction.
template <class T>
HWY_INLINE KeyVector<T> toggle_key(KeyVector<T> bits) {
    if constexpr (std::is_same_v<T, float>) {
        return bits ^ (hn::BroadcastSignBit(bits) & hn::Set(Keys<T>(), std::numeric_limits<Key<T>>::max()));
    } else {
        return bits ^ hn::Set(Keys<T>(), std::numeric_limits<Key<T>>::min());
    }
}

template <class T>
HWY_INLINE void store_samples(KeyVector<T> keys, T* to, int room) {
    store_within(hn::BitCast(hn::ScalableTag<T>(), toggle_key<T>(keys)), to, room);
}

/// The tile's columns of one row, with `radius` more to either side.
template <class T>
void read_keys(const ImageView& image, const cpu::Tile& tile, int y, int radius, Key<T>* keys) {
    const int channels = image.info.channels();
    const int first = std::max(tile.x - radius, 0);
    const int before = (first - tile.x + radius) * channels;
    const int inside = (std::min(tile.x + tile.width + radius, image.info.width) - first) * channels;
    const T* from = image.row<T>(clamp_index(y, image.info.height)) + static_cast<size_t>(first) * channels;
    for (int i = 0; i < inside; i += key_lanes<T>) {
        hn::StoreU(toggle_key<T>(hn::BitCast(Keys<T>(), hn::LoadU(hn::ScalableTag<T>(), from + i))), Keys<T>(),
                   keys + before + i);
    }
    for (int i = before - 1; i >= 0; --i) keys[i] = keys[i + channels];
    for (int i = before + inside; i < (tile.width + 2 * radius) * channels; ++i) keys[i] = keys[i - channels];
}

template <class V>
HWY_INLINE void order(V& low, V& high) {
    const V least = hn::Min(low, high);
    high = hn::Max(low, high);
    low = least;
}

template <class V>
HWY_INLINE void sort(V (&v)[3]) {
    order(v[0], v[1]);
    order(v[1], v[2]);
    order(v[0], v[1]);
}

template <class V>
HWY_INLINE void sort(V (&v)[5]) {
    order(v[0], v[1]);
    order(v[3], v[4]);
    order(v[2], v[4]);
    order(v[2], v[3]);
    order(v[0], v[3]);
    order(v[0], v[2]);
    order(v[1], v[4]);
    order(v[1], v[3]);
    order(v[1], v[2]);
}

/// With its rows and columns sorted, a square of 3 has its median on the rising diagonal; one of 5 has it there or on
/// the two beside it. The compiler drops the comparisons that do not lead there.
template <class V, int Side>
HWY_INLINE V median_of_sorted(const V (&square)[Side][Side]) {
    V diagonal[Side];
    for (int k = 0; k < Side; ++k) diagonal[k] = square[k][Side - 1 - k];
    sort(diagonal);
    if constexpr (Side == 3) {
        return diagonal[1];
    } else {
        V three[3] = {hn::Max(hn::Max(square[0][3], square[1][2]), hn::Max(square[2][1], square[3][0])), diagonal[2],
                      hn::Min(hn::Min(square[1][4], square[2][3]), hn::Min(square[3][2], square[4][1]))};
        sort(three);
        return three[1];
    }
}

/// So many sorted columns stay in the nearest cache.
template <class T>
constexpr int piece_samples = 2048 / sizeof(T);

/// Each column is sorted once, for all the squares that hold it.
template <class T, int Side>
void select_by_network(Key<T>* const* whole_rows, int first, int count, int channels, T* results) {
    constexpr size_t pitch = cpu::scratch_pitch<Key<T>>(piece_samples<T> + 4 * (Side - 1));
    alignas(64) Key<T> sorted[Side * pitch];
    const Key<T>* rows[Side];
    for (int k = 0; k < Side; ++k) rows[k] = whole_rows[k] + first;
    constexpr Keys<T> tag;
    for (int i = 0; i < count + (Side - 1) * channels; i += key_lanes<T>) {
        KeyVector<T> column[Side];
        for (int k = 0; k < Side; ++k) column[k] = hn::Load(tag, rows[k] + i);
        sort(column);
        for (int k = 0; k < Side; ++k) hn::Store(column[k], tag, sorted + k * pitch + i);
    }
    for (int i = 0; i < count; i += key_lanes<T>) {
        KeyVector<T> square[Side][Side];
#pragma GCC unroll 5
        for (int rank = 0; rank < Side; ++rank) {
            for (int k = 0; k < Side; ++k) square[rank][k] = hn::LoadU(tag, sorted + rank * pitch + i + k * channels);
            sort(square[rank]);
        }
        store_samples<T>(median_of_sorted(square), results + i, count - i);
    }
}

constexpr int longest_side = 15;

/// Finds the median bit by bit from the top: it is the highest key that leaves no more than half below it.
template <class T>
void select_by_counting(Key<T>* const* rows, int side, int count, int channels, T* results) {
    constexpr Keys<T> tag;
    const int area = side * side;
    for (int i = 0; i < count; i += key_lanes<T>) {
        KeyVector<T> square[longest_side * longest_side];
        for (int j = 0; j < side; ++j) {
            for (int k = 0; k < side; ++k) square[j * side + k] = hn::LoadU(tag, rows[j] + i + k * channels);
        }
        KeyVector<T> median = hn::Set(tag, std::numeric_limits<Key<T>>::min());
        for (int bit = 8 * sizeof(T) - 1; bit >= 0; --bit) {
            const KeyVector<T> trial = median ^ hn::Set(tag, static_cast<Key<T>>(1U << bit));
            // Counted down from half the area, which keeps the count within a signed byte. An odd square is 8n + 1.
            KeyVector<T> room =
                hn::Set(tag, static_cast<Key<T>>(area / 2)) + hn::VecFromMask(tag, hn::Lt(square[0], trial));
            for (int k = 1; k < area; k += 8) {
                for (int part = 0; part < 8; ++part) room += hn::VecFromMask(tag, hn::Lt(square[k + part], trial));
            }
            median = hn::IfThenElse(hn::Lt(room, hn::Zero(tag)), median, trial);
        }
        store_samples<T>(median, results + i, count - i);
    }
}

template <class T>
void filter_tile_of(const Job& job, const cpu::Tile& tile, int radius) {
    const int side = 2 * radius + 1;
    const int channels = job.input.info.channels();
    const int count = tile.width * channels;
    const size_t pitch = cpu::scratch_pitch<Key<T>>(count + 2 * radius * channels);
    const cpu::Scratch<Key<T>> ring(side * pitch);
    Key<T>* rows[longest_side];
    for (int k = 0; k < side; ++k) rows[k] = ring.data() + k * pitch;

    // The order of the rows does not matter, so each new one replaces the oldest.
    for (int k = 0; k < tile.height + side - 1; ++k) {
        cpu::check_stop(job);
        read_keys<T>(job.input, tile, tile.y - radius + k, radius, rows[k % side]);
        if (k < side - 1) continue;
        T* results = job.output.row<T>(tile.y + k - side + 1) + static_cast<size_t>(tile.x) * channels;
        if (side > 5) {
            select_by_counting<T>(rows, side, count, channels, results);
            continue;
        }
        const auto select = side == 3 ? select_by_network<T, 3> : select_by_network<T, 5>;
        const std::byte* next = job.input.row(clamp_index(tile.y - radius + k + 1, job.input.info.height)) +
                                static_cast<size_t>(tile.x) * channels * sizeof(T);
        for (int i = 0; i < count; i += piece_samples<T>) {
            const int samples = std::min(piece_samples<T>, count - i);
            cpu::prefetch(next + i * sizeof(T), samples * sizeof(T));
            select(rows, i, samples, channels, results + i);
        }
    }
}

}  // namespace

void filter_tile(const Job& job, const cpu::Tile& tile, int radius) {
    visit_depth(job.input.info.depth(), [&]<class T>(T) { filter_tile_of<T>(job, tile, radius); });
}

}  // namespace warpshop::filters::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::median {

HWY_EXPORT(filter_tile);

void run_cpu(const Job& job) {
    constexpr int row_bytes = 32768;
    const int radius = job.step.integer("radius");
    cpu::for_each_tile(job, row_bytes / job.input.info.pixel_bytes(), 64, [&](const cpu::Tile& tile) {
        HWY_DYNAMIC_DISPATCH(filter_tile)(job, tile, radius);
    });
}

}  // namespace warpshop::filters::median
#endif
