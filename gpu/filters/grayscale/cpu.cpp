#include "gpu/filters/grayscale/cpu.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/grayscale/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::grayscale::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

namespace {

/// The sums are exact in floats, and half a unit more keeps the quotient's rounding error from crossing a level.
void luma_of_bytes(const uint8_t* pixels, int count, const Luma& luma, float* levels) {
    const IntVector byte = hn::Set(Ints(), 0xff);
    for (int x = 0; x < count; x += lanes) {
        const IntVector packed = hn::BitCast(Ints(), hn::LoadU(hn::Repartition<uint8_t, Ints>(), pixels + 4 * x));
        FloatVector sum = splat((Luma::total + 1) / 2.F);
        sum = hn::MulAdd(hn::ConvertTo(Floats(), packed & byte), splat(luma.red), sum);
        sum = hn::MulAdd(hn::ConvertTo(Floats(), hn::ShiftRight<8>(packed) & byte), splat(luma.green), sum);
        sum = hn::MulAdd(hn::ConvertTo(Floats(), hn::ShiftRight<16>(packed) & byte), splat(luma.blue), sum);
        store(hn::Floor(sum * splat(1.F / Luma::total)), levels + x);
    }
}

/// Left to the compiler to vectorise, as it knows how to divide by a constant.
template <class T>
void luma_of_deep(const T* HWY_RESTRICT pixels, int count, Luma luma, float* HWY_RESTRICT levels) {
    for (int x = 0; x < count; ++x) levels[x] = luma(pixels[4 * x], pixels[4 * x + 1], pixels[4 * x + 2]);
}

}  // namespace

void luma_of_rgba(const ImageView& image, cpu::Piece piece, const Luma& luma, float* levels) {
    const size_t first = size_t{4} * piece.x;
    if (image.info.depth() == Depth::u8)
        return luma_of_bytes(image.row<uint8_t>(piece.y) + first, piece.count, luma, levels);
    if (image.info.depth() == Depth::u16)
        return luma_of_deep(image.row<uint16_t>(piece.y) + first, piece.count, luma, levels);
    luma_of_deep(image.row<float>(piece.y) + first, piece.count, luma, levels);
}

void replace_colors(const float* gray, int count, float* pixels) {
    for (int x = 0; x < count; x += lanes) {
        FloatVector unused;
        FloatVector alpha;
        hn::LoadInterleaved4(Floats(), pixels + 4 * x, unused, unused, unused, alpha);
        const FloatVector level = load(gray + x);
        hn::StoreInterleaved4(level, level, level, alpha, Floats(), pixels + 4 * x);
    }
}

}  // namespace warpshop::filters::grayscale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::grayscale {

HWY_EXPORT(luma_of_rgba);
HWY_EXPORT(replace_colors);

void read_luma(const ImageView& image, cpu::Piece piece, const Luma& luma, float* levels) {
    if (image.info.is_gray()) return cpu::read_row(image, piece, levels);
    HWY_DYNAMIC_DISPATCH(luma_of_rgba)(image, piece, luma, levels);
}

void write_gray(const float* levels, const Job& job, cpu::Piece piece) {
    if (job.output.info.is_gray()) return cpu::write_row(levels, job.output, piece);
    for (int done = 0; done < piece.count; done += cpu::piece_pixels) {
        const cpu::Piece part{piece.x + done, piece.y, std::min(cpu::piece_pixels, piece.count - done)};
        cpu::PieceLevels pixels;
        cpu::read_row(job.input, part, pixels.data());
        HWY_DYNAMIC_DISPATCH(replace_colors)(levels + done, part.count, pixels.data());
        cpu::write_row(pixels.data(), job.output, part);
    }
}

void run_cpu(const Job& job) {
    const Luma luma = luma_of(job.step);
    cpu::for_each_piece(job, [&](cpu::Piece piece) {
        cpu::PieceLevels levels;
        read_luma(job.input, piece, luma, levels.data());
        write_gray(levels.data(), job, piece);
    });
}

}  // namespace warpshop::filters::grayscale
#endif
