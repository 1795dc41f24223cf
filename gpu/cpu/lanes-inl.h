// gpu/core/lane.h's functions for a vector of floats. lanes.h reads it once for each instruction set.

#include <hwy/highway.h>

#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::cpu::HWY_NAMESPACE {

/// `count` columns from `first` on, one in each lane. Lanes beyond them read zeros, and are never written.
struct Columns {
    int first;
    int count;
};

// Formulas are compiled for no particular instruction set until they are inlined. With a copy constructor of their own
// these two are passed in memory, so a call that is not inlined is slow, but right.
// NOLINTBEGIN(modernize-use-equals-default,cppcoreguidelines-special-member-functions,*-member-init)
struct Lanes {
    using Columns = HWY_NAMESPACE::Columns;
    static constexpr int count = lanes;

    Lanes() {}
    Lanes(float value) : vector(splat(value)) {}
    explicit Lanes(FloatVector values) : vector(values) {}
    Lanes(const Lanes& other) : vector(other.vector) {}
    Lanes& operator=(const Lanes& other) = default;

    FloatVector vector;
};

struct Truths {
    explicit Truths(hn::Mask<Floats> truths) : mask(truths) {}
    Truths(const Truths& other) : mask(other.mask) {}

    hn::Mask<Floats> mask;
};
// NOLINTEND(modernize-use-equals-default,cppcoreguidelines-special-member-functions,*-member-init)

inline Lanes operator+(const Lanes& first, const Lanes& second) { return Lanes(first.vector + second.vector); }
inline Lanes operator-(const Lanes& first, const Lanes& second) { return Lanes(first.vector - second.vector); }
inline Lanes operator*(const Lanes& first, const Lanes& second) { return Lanes(first.vector * second.vector); }
inline Lanes operator/(const Lanes& first, const Lanes& second) { return Lanes(first.vector / second.vector); }
inline Lanes operator-(const Lanes& value) { return Lanes(hn::Neg(value.vector)); }
inline void operator+=(Lanes& first, const Lanes& second) { first = first + second; }
inline void operator-=(Lanes& first, const Lanes& second) { first = first - second; }
inline void operator*=(Lanes& first, const Lanes& second) { first = first * second; }

inline Truths operator<(const Lanes& first, const Lanes& second) { return Truths(hn::Lt(first.vector, second.vector)); }
inline Truths operator<=(const Lanes& first, const Lanes& second) {
    return Truths(hn::Le(first.vector, second.vector));
}
inline Truths operator>(const Lanes& first, const Lanes& second) { return second < first; }
inline Truths operator>=(const Lanes& first, const Lanes& second) { return second <= first; }
inline Truths operator==(const Lanes& first, const Lanes& second) {
    return Truths(hn::Eq(first.vector, second.vector));
}
inline Truths operator&&(const Truths& first, const Truths& second) { return Truths(hn::And(first.mask, second.mask)); }
inline Truths operator||(const Truths& first, const Truths& second) { return Truths(hn::Or(first.mask, second.mask)); }
inline Truths operator!(const Truths& truths) { return Truths(hn::Not(truths.mask)); }

inline Lanes select(const Truths& condition, const Lanes& first, const Lanes& second) {
    return Lanes(hn::IfThenElse(condition.mask, first.vector, second.vector));
}
inline bool any(const Truths& condition) { return !hn::AllFalse(Floats(), condition.mask); }

inline Lanes at_least(const Lanes& value, const Lanes& bound) { return select(value > bound, value, bound); }
inline Lanes at_most(const Lanes& value, const Lanes& bound) { return select(value < bound, value, bound); }
inline Lanes held_within(const Lanes& value, const Lanes& least, const Lanes& most) {
    return at_most(at_least(value, least), most);
}

inline Lanes larger_of(const Lanes& first, const Lanes& second) { return Lanes(hn::Max(first.vector, second.vector)); }
inline Lanes smaller_of(const Lanes& first, const Lanes& second) { return Lanes(hn::Min(first.vector, second.vector)); }

inline Lanes magnitude(const Lanes& value) { return Lanes(hn::Abs(value.vector)); }
inline Lanes with_sign_of(const Lanes& value, const Lanes& sign) {
    return Lanes(hn::CopySign(value.vector, sign.vector));
}
inline Lanes whole_part(const Lanes& value) { return Lanes(hn::Trunc(value.vector)); }
inline Lanes square_root(const Lanes& value) { return Lanes(hn::Sqrt(value.vector)); }
inline Lanes power_of_two(const Lanes& exponent) {
    return Lanes(two_to_the(hn::Clamp(exponent.vector, splat(-125), splat(127))));
}
inline Lanes multiply_add(const Lanes& first, const Lanes& second, const Lanes& summand) {
    return Lanes(hn::MulAdd(first.vector, second.vector, summand.vector));
}
inline Lanes rounded_product(const Lanes& first, const Lanes& second) { return first * second; }
inline Lanes quick_quotient(const Lanes& dividend, const Lanes& divisor) { return dividend / divisor; }

/// A base that is not positive and finite stays as it is.
inline Lanes power(const Lanes& base, float exponent) {
    if (exponent == 1) return base;
    return select(base >= FLT_MIN && base <= FLT_MAX, power_of_two(Lanes(logarithm(base.vector)) * exponent), base);
}

inline std::array<float, lanes> as_array(const Lanes& values) {
    std::array<float, lanes> all{};
    store(values.vector, all.data());
    return all;
}

template <class Function, class... More>
Lanes lane_by_lane(const Function& function, const Lanes& first, const More&... more) {
    const std::tuple arguments{as_array(first), as_array(more)...};
    std::array<float, lanes> results{};
    for (int lane = 0; lane < lanes; ++lane)
        results[lane] = std::apply([&](const auto&... values) { return function(values[lane]...); }, arguments);
    return Lanes(load(results.data()));
}

template <class Piece, class Start, class Value>
Lanes piecewise(const Lanes& place, const Piece* pieces, int count, const Start& start_of, const Value& value_of) {
    Lanes value = value_of(pieces[0]);
    for (int index = 1; index < count && any(place >= start_of(pieces[index])); ++index)
        value = select(place >= start_of(pieces[index]), value_of(pieces[index]), value);
    return value;
}

inline Lanes look_up(const float* table, const Lanes& index) {
    return Lanes(hn::GatherIndex(Floats(), table, hn::ConvertTo(Ints(), index.vector)));
}

/// Such a table fits a few registers, where a look-up is one instruction.
inline PairOf<Lanes> look_up_between(const PairOf<float>* first, const PairOf<float>* second, float share,
                                     const Lanes& index) {
    constexpr int entries = 16;
    const auto within = hn::IndicesFromVec(Floats(), hn::ConvertTo(Ints(), index.vector) & hn::Set(Ints(), lanes - 1));
    const auto part_at = [&](int start) {
        const auto mixed = [&](int place) {
            const FloatVector one = load(&first[place].first);
            return hn::MulAdd(load(&second[place].first) - one, splat(share), one);
        };
        const FloatVector lower = mixed(start);
        const FloatVector upper = mixed(start + lanes / 2);
        return PairOf<Lanes>{Lanes(hn::TableLookupLanes(hn::ConcatEven(Floats(), upper, lower), within)),
                             Lanes(hn::TableLookupLanes(hn::ConcatOdd(Floats(), upper, lower), within))};
    };
    PairOf<Lanes> found = part_at(0);
    for (int start = lanes; start < entries && any(index >= static_cast<float>(start)); start += lanes) {
        const PairOf<Lanes> later = part_at(start);
        const Truths is_later = index >= static_cast<float>(start);
        found = {select(is_later, later.first, found.first), select(is_later, later.second, found.second)};
    }
    return found;
}

inline float first_lane(const Lanes& values) { return hn::GetLane(values.vector); }
inline float last_lane(const Lanes& values) { return hn::GetLane(hn::Reverse(Floats(), values.vector)); }

inline Columns operator+(Columns columns, int shift) { return {columns.first + shift, columns.count}; }
inline Lanes place_of(Columns columns) {
    const IntVector lane = hn::Min(hn::Iota(Ints(), 0), hn::Set(Ints(), columns.count - 1));
    return Lanes(hn::ConvertTo(Floats(), lane + hn::Set(Ints(), columns.first)));
}

/// So many values for each column. Those of the last vector of a row go through the spare array.
template <int Width, class T>
class ColumnAccess {
public:
    const T* source(const T* row, Columns columns) {
        const T* first = row + ptrdiff_t{Width} * columns.first;
        if (HWY_LIKELY(columns.count == lanes)) return first;
        std::fill_n(spare_, Width * lanes, T{});
        std::memcpy(spare_, first, sizeof(T) * Width * columns.count);
        return spare_;
    }
    T* target(T* row, Columns columns) {
        return HWY_LIKELY(columns.count == lanes) ? row + ptrdiff_t{Width} * columns.first : spare_;
    }
    void finish(T* row, Columns columns) const {
        if (HWY_UNLIKELY(columns.count < lanes))
            std::memcpy(row + ptrdiff_t{Width} * columns.first, spare_, sizeof(T) * Width * columns.count);
    }

private:
    T spare_[Width * lanes];
};

inline Lanes read_at(const float* row, Columns columns) {
    ColumnAccess<1, float> access;
    return Lanes(load(access.source(row, columns)));
}
inline void write_at(float* row, Columns columns, const Lanes& values) {
    store_within(values.vector, row + columns.first, columns.count);
}

inline int first_column(Columns columns) { return columns.first; }
inline int last_column(Columns columns) { return columns.first + columns.count - 1; }
inline Columns whole_vector(Columns columns) { return {columns.first, lanes}; }

inline PairOf<Lanes> read_pair(const float* row, Columns columns) {
    PairOf<Lanes> pair;
    hn::LoadInterleaved2(Floats(), row + ptrdiff_t{2} * columns.first, pair.first.vector, pair.second.vector);
    return pair;
}
inline void write_pair(float* row, Columns columns, const Lanes& first, const Lanes& second) {
    hn::StoreInterleaved2(first.vector, second.vector, Floats(), row + ptrdiff_t{2} * columns.first);
}

inline void read_eight(const float* row, Columns columns, Lanes* values) {
    ColumnAccess<8, float> access;
    const float* from = access.source(row, columns);
    FloatVector halves[2][4];
    for (const ptrdiff_t half : {0, 1})
        hn::LoadInterleaved4(Floats(), from + 4 * half * lanes, halves[half][0], halves[half][1], halves[half][2],
                             halves[half][3]);
    for (int index = 0; index < 4; ++index) {
        values[index].vector = hn::ConcatEven(Floats(), halves[1][index], halves[0][index]);
        values[index + 4].vector = hn::ConcatOdd(Floats(), halves[1][index], halves[0][index]);
    }
}

inline void add_eight(float* row, Columns columns, const Lanes* values) {
    alignas(64) float pairs[4][2 * lanes];
    for (int index = 0; index < 4; ++index)
        hn::StoreInterleaved2(values[index].vector, values[index + 4].vector, Floats(), pairs[index]);
    alignas(64) float ordered[8 * lanes];
    for (const ptrdiff_t start : {0, lanes}) {
        hn::StoreInterleaved4(load(pairs[0] + start), load(pairs[1] + start), load(pairs[2] + start),
                              load(pairs[3] + start), Floats(), ordered + 4 * start);
    }
    ColumnAccess<8, float> access;
    const float* sums = access.source(row, columns);
    float* to = access.target(row, columns);
    for (int index = 0; index < 8 * lanes; index += lanes)
        store(load(sums + index) + load(ordered + index), to + index);
    access.finish(row, columns);
}

/// RGBA pixels of integers are taken apart as words of 32 bits.
template <class T>
LevelsOf<Lanes> read_pixels(const T* row, bool is_gray, Columns columns) {
    if (is_gray) {
        ColumnAccess<1, T> access;
        const Lanes gray(load(access.source(row, columns)));
        return {{gray, gray, gray, full_scale<T>}};
    }
    ColumnAccess<4, T> access;
    const T* from = access.source(row, columns);
    LevelsOf<Lanes> levels;
    if constexpr (std::is_same_v<T, float>) {
        hn::LoadInterleaved4(Floats(), from, levels.c[0].vector, levels.c[1].vector, levels.c[2].vector,
                             levels.c[3].vector);
    } else {
        constexpr int bits = 8 * sizeof(T);
        const hn::Repartition<T, Ints> samples;
        IntVector words[2] = {hn::BitCast(Ints(), hn::LoadU(samples, from))};
        if constexpr (bits == 16) {
            const IntVector upper = hn::BitCast(Ints(), hn::LoadU(samples, from + ptrdiff_t{2} * lanes));
            words[1] = hn::ConcatOdd(Ints(), upper, words[0]);
            words[0] = hn::ConcatEven(Ints(), upper, words[0]);
        }
        for (int c = 0; c < 4; ++c) {
            const IntVector sample =
                hn::ShiftRightSame(words[c * bits / 32], c * bits % 32) & hn::Set(Ints(), (1 << bits) - 1);
            levels.c[c].vector = hn::ConvertTo(Floats(), sample);
        }
    }
    return levels;
}

inline LevelsOf<Lanes> read_levels(const ImageView& image, Columns columns, int y) {
    if (image.info.depth() == Depth::u8) return read_pixels(image.row<uint8_t>(y), image.info.is_gray(), columns);
    if (image.info.depth() == Depth::u16) return read_pixels(image.row<uint16_t>(y), image.info.is_gray(), columns);
    return read_pixels(image.row<float>(y), image.info.is_gray(), columns);
}

template <class Map>
LevelsOf<Lanes> read_mapped(const ImageView& image, Columns columns, const Map& map, int y) {
    const int first = map(columns.first);
    bool is_run = true;
    for (int lane = 1; lane < columns.count; ++lane) is_run &= map(columns.first + lane) == first + lane;
    if (is_run) return read_levels(image, Columns{first, columns.count}, y);
    std::array<Levels, lanes> pixels{};
    for (int lane = 0; lane < columns.count; ++lane)
        pixels[lane] = warpshop::read_levels(image, map(columns.first + lane), y);
    return read_pixels(pixels[0].c, false, {0, lanes});
}

/// As to_sample, but still in floats.
inline Lanes rounded_level(const Lanes& level, float full) {
    return full == 1 ? level : whole_part(held_within(level, 0, full) + 0.49999997F);
}

template <class T>
void write_pixels(T* row, const ImageInfo& info, Columns columns, const LevelsOf<Lanes>& levels) {
    if (info.is_gray()) {
        return store_within(to_samples<T>(rounded_level(levels.c[0], full_scale<T>).vector), row + columns.first,
                            columns.count);
    }
    const Lanes alpha = info.has_alpha ? levels.c[3] : full_scale<T>;
    ColumnAccess<4, T> access;
    T* to = access.target(row, columns);
    if constexpr (std::is_same_v<T, float>) {
        hn::StoreInterleaved4(levels.c[0].vector, levels.c[1].vector, levels.c[2].vector, alpha.vector, Floats(), to);
    } else {
        constexpr int bits = 8 * sizeof(T);
        IntVector words[2] = {hn::Zero(Ints()), hn::Zero(Ints())};
        for (int c = 0; c < 4; ++c) {
            const Lanes level = held_within(c == 3 ? alpha : levels.c[c], 0, full_scale<T>) + 0.49999997F;
            words[c * bits / 32] |= hn::ShiftLeftSame(hn::ConvertTo(Ints(), level.vector), c * bits % 32);
        }
        alignas(64) int32_t packed[2 * lanes];
        bits == 8 ? hn::Store(words[0], Ints(), packed) : hn::StoreInterleaved2(words[0], words[1], Ints(), packed);
        std::memcpy(to, packed, sizeof(T) * 4 * lanes);
    }
    access.finish(row, columns);
}

inline void write_levels(const ImageView& image, Columns columns, int y, const LevelsOf<Lanes>& levels) {
    if (image.info.depth() == Depth::u8) return write_pixels(image.row<uint8_t>(y), image.info, columns, levels);
    if (image.info.depth() == Depth::u16) return write_pixels(image.row<uint16_t>(y), image.info, columns, levels);
    write_pixels(image.row<float>(y), image.info, columns, levels);
}

template <class Work>
__attribute__((flatten, noinline)) void run_with_lanes(const Work& work) {
    work.template operator()<Lanes>();
}

}  // namespace warpshop::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
