// nvJPEG reports no damage, and libjpeg cannot look for it without decoding. Counting the codes is enough to know that
// there is none, and takes a fraction of that time, as one look-up passes over several of them.

#include "app/files/codecs/jpeg_scan.h"

#include <QtEndian>
#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <span>
#include <vector>

namespace warpshop {
namespace {

constexpr int peeked_bits = 11;
constexpr int window_bits = 64;
constexpr JOCTET marker_prefix = 0xff;

/// Over one or more codes, with the bits of their values.
struct alignas(4) Stride {
    uint8_t bits = 0;
    /// More than a block has, where there is no such code.
    uint8_t coefficients = DCTSIZE2 + 1;
    /// 1 if the last code says that the rest of the block is 0.
    uint8_t ends_block = 0;
};

/// Over the code that the window begins with, if that has at most `known_bits`.
Stride one_stride(const JHUFF_TBL& table, bool is_first, uint64_t window, int known_bits = 16) {
    uint64_t lowest = 0;
    size_t index = 0;
    for (int length = 1; length <= known_bits; ++length) {
        const uint64_t rank = (window >> (window_bits - length)) - lowest;
        if (rank < table.bits[length]) {
            const int zeros = table.huffval[index + rank] / 16;
            const int value_bits = table.huffval[index + rank] % 16;
            const bool ends = !is_first && value_bits == 0 && zeros != 15;
            return {static_cast<uint8_t>(length + value_bits), static_cast<uint8_t>(ends ? 0 : zeros + 1),
                    static_cast<uint8_t>(ends)};
        }
        index += table.bits[length];
        lowest = 2 * (lowest + table.bits[length]);
    }
    return {};
}

/// A block's codes.
struct Codes {
    Codes(const JHUFF_TBL& dc, const JHUFF_TBL& ac) : first(dc), later(ac) {
        for (uint64_t peeked = 0; peeked < from_first.size(); ++peeked) {
            from_first[peeked] = longest_stride(true, peeked << (window_bits - peeked_bits));
            from_later[peeked] = longest_stride(false, peeked << (window_bits - peeked_bits));
        }
    }

    Stride longest_stride(bool is_first, uint64_t window) const {
        Stride stride = one_stride(is_first ? first : later, is_first, window, peeked_bits);
        while (stride.ends_block == 0 && stride.coefficients < DCTSIZE2) {
            const Stride next = one_stride(later, false, window << stride.bits, peeked_bits - stride.bits);
            if (next.bits == 0) break;
            stride.bits += next.bits;
            stride.coefficients += next.coefficients;
            stride.ends_block = next.ends_block;
        }
        return stride;
    }

    const JHUFF_TBL& first;
    const JHUFF_TBL& later;
    std::array<Stride, 1U << peeked_bits> from_first;
    std::array<Stride, 1U << peeked_bits> from_later;
};

/// A place in the ring of an MCU's blocks.
struct Block {
    const Codes* codes;
    /// By Stride::ends_block, so that no branch has to guess where a block ends.
    std::array<const Block*, 2> next;
    std::array<const Stride*, 2> next_strides;
};

/// A place among the codes.
struct Cursor {
    static constexpr size_t failed = SIZE_MAX;

    Cursor(const Block* first, size_t start)
        : block(first), strides(first->codes->from_first.data()), position(start) {}

    /// Never past a block's end. It reads 8 bytes.
    [[gnu::always_inline]] void advance(const JOCTET* data) {
        const uint64_t window = qFromBigEndian<uint64_t>(data + position / 8) << position % 8;
        const Stride& stride = strides[window >> (window_bits - peeked_bits)];
        if (done + stride.coefficients < DCTSIZE2) [[likely]]
            return take(stride);
        Stride one = one_stride(done == 0 ? block->codes->first : block->codes->later, done == 0, window);
        if (done + one.coefficients == DCTSIZE2) one.ends_block = 1;
        const bool fits = done + one.coefficients <= DCTSIZE2;
        take(one);
        if (!fits) position = failed;
    }

    void take(const Stride& stride) {
        const size_t ends_block = stride.ends_block;
        position += stride.bits;
        done = (done + stride.coefficients) & (ends_block - 1);
        blocks += ends_block;
        strides = block->next_strides[ends_block];
        block = block->next[ends_block];
    }

    const Block* block;
    const Stride* strides;
    /// In bits.
    size_t position;
    /// Of the block's coefficients.
    size_t done = 0;
    size_t blocks = 0;
};

/// Huffman codes that are read from any bit soon fall into step, so this is likely a true start of a block.
Cursor guess_start(const Block* ring, const JOCTET* data, size_t from, size_t to) {
    Cursor cursor(ring, from);
    while (cursor.position < to || cursor.done != 0) {
        const size_t before = cursor.position;
        if (before >= to + (to - from)) break;
        cursor.advance(data);
        if (cursor.position == Cursor::failed) cursor = {ring, before + 1};
    }
    return {cursor.block, cursor.position};
}

/// Passes over most of so many bits. Each look-up waits for the last, so four quarters are read in turns. One counts
/// only if the quarter before it ends just where it began.
Cursor skip_by_quarters(const Block* ring, const JOCTET* data, size_t bits) {
    constexpr size_t longest_lead = 32'000;
    const size_t lead = std::min(bits / 32, longest_lead);
    const auto start_of = [&](size_t quarter) {
        return guess_start(ring, data, bits / 4 * quarter - lead, bits / 4 * quarter);
    };
    const std::array starts{Cursor(ring, 0), start_of(1), start_of(2), start_of(3)};
    // By name, so that they can stay in registers.
    Cursor first = starts[0];
    Cursor second = starts[1];
    Cursor third = starts[2];
    Cursor fourth = starts[3];
    while (first.position < starts[1].position && second.position < starts[2].position &&
           third.position < starts[3].position && fourth.position < bits - window_bits) {
        first.advance(data);
        second.advance(data);
        third.advance(data);
        fourth.advance(data);
    }
    std::array cursors{first, second, third, fourth};
    Cursor whole = cursors[0];
    for (size_t quarter = 1; quarter < starts.size(); ++quarter) {
        const Cursor& start = starts[quarter];
        while (whole.position < start.position) whole.advance(data);
        if (whole.position != start.position || whole.block != start.block || whole.done != 0) continue;
        cursors[quarter].blocks += whole.blocks;
        whole = cursors[quarter];
    }
    return whole;
}

/// Whether so many blocks end within the last of `size` bytes. 8 more can be read.
bool fill_exactly(const Block* ring, size_t blocks, const JOCTET* data, size_t size) {
    constexpr size_t worth_quarters = 2000;
    Cursor cursor = size < worth_quarters ? Cursor(ring, 0) : skip_by_quarters(ring, data, 8 * size);
    while (cursor.blocks < blocks && cursor.position < 8 * size) cursor.advance(data);
    return cursor.blocks == blocks && cursor.done == 0 && cursor.position <= 8 * size && cursor.position > 8 * size - 8;
}

/// Appends the bytes before the next marker, without the zero that follows each 0xff, and gives the rest.
std::span<const JOCTET> unstuff(std::span<const JOCTET> rest, std::vector<JOCTET>& codes) {
    while (const auto* prefix = static_cast<const JOCTET*>(std::memchr(rest.data(), marker_prefix, rest.size()))) {
        codes.insert(codes.end(), rest.data(), prefix);
        rest = rest.subspan(prefix - rest.data());
        if (rest.size() < 2 || rest[1] != 0) return rest;
        codes.push_back(marker_prefix);
        rest = rest.subspan(2);
    }
    return {};
}

}  // namespace

std::optional<size_t> bytes_after_flawless_scan(const jpeg_decompress_struct& decoder) {
    std::map<std::pair<int, int>, Codes> codes;
    std::vector<Block> ring(decoder.blocks_in_MCU);
    for (size_t index = 0; index < ring.size(); ++index) {
        const jpeg_component_info& component = *decoder.cur_comp_info[decoder.MCU_membership[index]];
        const int dc = component.dc_tbl_no;
        const int ac = component.ac_tbl_no;
        ring[index].codes =
            &codes.try_emplace({dc, ac}, *decoder.dc_huff_tbl_ptrs[dc], *decoder.ac_huff_tbl_ptrs[ac]).first->second;
    }
    for (size_t index = 0; index < ring.size(); ++index) {
        const Block& next = ring[(index + 1) % ring.size()];
        ring[index].next = {&ring[index], &next};
        ring[index].next_strides = {ring[index].codes->from_later.data(), next.codes->from_first.data()};
    }

    std::span<const JOCTET> rest(decoder.src->next_input_byte, decoder.src->bytes_in_buffer);
    std::vector<JOCTET> segment;
    segment.reserve(rest.size());
    size_t units_left = size_t{decoder.MCUs_per_row} * decoder.MCU_rows_in_scan;
    for (int restart = 0; units_left > 0; restart = (restart + 1) % 8) {
        const size_t units =
            decoder.restart_interval == 0 ? units_left : std::min<size_t>(units_left, decoder.restart_interval);
        units_left -= units;
        segment.clear();
        rest = unstuff(rest, segment);
        if (rest.size() < 2 || rest[1] != (units_left == 0 ? JPEG_EOI : JPEG_RST0 + restart)) return std::nullopt;
        rest = rest.subspan(2);
        const size_t size = segment.size();
        segment.resize(size + sizeof(uint64_t));
        if (!fill_exactly(ring.data(), units * ring.size(), segment.data(), size)) return std::nullopt;
    }
    return rest.size();
}

}  // namespace warpshop
