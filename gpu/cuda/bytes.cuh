#pragma once

#include <cstdint>

/// Rearrangements of the bytes in two 32-bit words, `a` and `b`. Each is one instruction, PRMT, where shifts and masks
/// would take several. Bytes are listed from the lowest up, which is also their order in memory.
namespace warpshop::cuda {

/// `spare` is for a byte of the result that nothing reads.
enum Byte : uint32_t { a0, a1, a2, a3, b0, b1, b2, b3, spare = a0 };

__device__ __forceinline__ uint32_t pick_bytes(uint32_t a, uint32_t b, Byte first, Byte second, Byte third = spare,
                                               Byte fourth = spare) {
    return __byte_perm(a, b, first | second << 4 | third << 8 | fourth << 12);
}

__device__ __forceinline__ uint32_t low_halves(uint32_t a, uint32_t b) { return pick_bytes(a, b, a0, a1, b0, b1); }
__device__ __forceinline__ uint32_t high_halves(uint32_t a, uint32_t b) { return pick_bytes(a, b, a2, a3, b2, b3); }
__device__ __forceinline__ uint32_t inner_halves(uint32_t a, uint32_t b) { return pick_bytes(a, b, a2, a3, b0, b1); }

__device__ __forceinline__ uint32_t zip_low_bytes(uint32_t a, uint32_t b) { return pick_bytes(a, b, a0, b0, a1, b1); }
__device__ __forceinline__ uint32_t zip_high_bytes(uint32_t a, uint32_t b) { return pick_bytes(a, b, a2, b2, a3, b3); }

/// Bytes 0 and 2 of the word, or with `first` = 1 bytes 1 and 3, each as a 16-bit number.
__device__ __forceinline__ uint32_t alternate_bytes(uint32_t word, int first) {
    return first == 0 ? pick_bytes(word, 0, a0, b0, a2, b0) : pick_bytes(word, 0, a1, b0, a3, b0);
}

/// One byte, or one half, of the word in place of the lowest of `base`.
__device__ __forceinline__ uint32_t byte_into(uint32_t word, int index, uint32_t base) {
    return pick_bytes(word, base, Byte(index), b1, b2, b3);
}
__device__ __forceinline__ uint32_t half_into(uint32_t word, int index, uint32_t base) {
    return index == 0 ? pick_bytes(word, base, a0, a1, b2, b3) : pick_bytes(word, base, a2, a3, b2, b3);
}

/// The word with one byte, or one half, replaced by the lowest of `value`.
__device__ __forceinline__ uint32_t with_byte(uint32_t word, int index, uint32_t value) {
    const auto at = [&](Byte place) { return place == Byte(index) ? b0 : place; };
    return pick_bytes(word, value, at(a0), at(a1), at(a2), at(a3));
}
__device__ __forceinline__ uint32_t with_half(uint32_t word, int index, uint32_t value) {
    return index == 0 ? pick_bytes(word, value, b0, b1, a2, a3) : low_halves(word, value);
}

/// The bits of the float 2^23, whose lowest bit is worth 1. A whole number put into those bits is added to it, so a
/// subtraction converts an integer to a float, and an addition a float to an integer.
inline constexpr uint32_t two_to_the_23 = 0x4B000000;

}  // namespace warpshop::cuda
