#include "app/files/raw/samples.h"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "app/files/codecs/reading.h"
#include "gpu/core/pixel.h"
#include "gpu/filters/develop/white.h"

namespace warpshop {
namespace {

constexpr int side = Sensor::pattern_side;

bool is_bayer(const Sensor& sensor) {
    const auto& rows = sensor.pattern;
    const int first_green = rows[0][0] == 1 ? 0 : 1;
    return rows[0][first_green] == 1 && rows[1][1 - first_green] == 1 && rows[0][1 - first_green] != 1 &&
           rows[0][1 - first_green] + rows[1][first_green] == 2;
}

bool has_all_colors_in_every_three_by_three(const Sensor& sensor) {
    for (int corner = 0; corner < side * side; ++corner) {
        unsigned seen = 0;
        for (int index = 0; index < 9; ++index)
            seen |= 1U << sensor.pattern[(corner / side + index / 3) % side][(corner + index % 3) % side];
        if (seen != 7) return false;
    }
    return true;
}

/// Whichever of its buffers LibRaw has filled.
ImageView unpacked(const LibRaw& raw, int& channels) {
    const libraw_rawdata_t& data = raw.imgdata.rawdata;
    const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
    const std::array<void*, 6> buffers{data.float_image, data.float3_image, data.float4_image,
                                       data.raw_image,   data.color3_image, data.color4_image};
    const auto index = std::ranges::find_if(buffers, [](void* buffer) { return buffer != nullptr; }) - buffers.begin();
    if (index == std::ssize(buffers) || sizes.left_margin + sizes.width > sizes.raw_width ||
        sizes.top_margin + sizes.height > sizes.raw_height)
        throw Damaged("its sensor data does not fill its picture");
    channels = std::array{1, 3, 4}.at(index % 3);
    const ImageView all{
        static_cast<std::byte*>(buffers.at(index)),
        sizes.raw_pitch,
        {sizes.raw_width * channels, sizes.raw_height, index < 3 ? PixelFormat::gray32f : PixelFormat::gray16}};
    if (all.pitch < all.info.row_bytes()) throw Damaged("its sensor data does not fill its picture");
    return part_of(all, sizes.left_margin * channels, sizes.top_margin, sizes.width * channels, sizes.height);
}

/// The level at which a sensor saturates is often a little below the one that its file states. A few hot pixels may
/// lie above it.
class BrightSamples {
public:
    void add(int color, float sample) {
        if (sample >= lowest) ++counts_.at(color).at(static_cast<int>((std::min(sample, 1.F) - lowest) * per_bin));
    }
    void add(const BrightSamples& other) {
        for (size_t c = 0; c < 3; ++c)
            std::ranges::transform(counts_.at(c), other.counts_.at(c), counts_.at(c).begin(), std::plus());
    }
    double saturation(size_t color, size_t pixels) const {
        size_t above = 0;
        for (int bin = bins; bin >= 0; --bin) {
            above += counts_.at(color).at(bin);
            if (above > 16 + pixels / 200'000) return lowest + static_cast<float>(bin) / per_bin;
        }
        return 1;
    }

private:
    static constexpr int bins = 256;
    static constexpr float lowest = 0.75F;
    static constexpr float per_bin = bins / (1 - lowest);
    std::array<std::array<uint32_t, bins + 1>, 3> counts_{};
};

/// Gives the rows of the active area, from 0 at black to 1 at white.
class SensorRows {
public:
    SensorRows(const LibRaw& raw, const DngTags& tags, const Opcodes& opcodes, const Sensor& sensor, int channels)
        : color_(raw.imgdata.color),
          sensor_(sensor),
          opcodes_(opcodes),
          filters_(raw.imgdata.idata.filters),
          channels_(channels),
          stored_(unpacked(raw, stored_channels_)),
          bad_value_(raw.imgdata.rawdata.ioparams.zero_is_bad != 0 ? 0 : opcodes.bad_value) {
        const std::vector<double> stated = tags.numbers(DngTag::white_level, 1);
        const double white = !is_float() ? color_.maximum : stated.empty() ? 1 : stated[0];
        black_ = black_at(0, 0, 0);
        if (!(white > black_) || !(black_ >= 0) || black_ > 0.9 * white || color_.cblack[4] * color_.cblack[5] > 4096)
            throw Damaged("its black and white levels make no sense");
        range_ = static_cast<float>(white - black_);
    }

    /// As a fraction of white.
    double black() const { return is_float() ? 0 : black_ / (black_ + range_); }

    void read(int y, std::span<float> samples, BrightSamples& bright) const {
        const int colors = std::min(channels_, 3);
        // Black repeats after so many sites, and so does the colour.
        const int period = std::lcm(side, std::max<int>(static_cast<int>(color_.cblack[5]), 1));
        for (int first = 0; first < std::min(period, sensor_.width) * colors; ++first) {
            const int channel = first % colors;
            const int color = sensor_.period > 1 ? sensor_.pattern[y % side][first % side] : channel;
            const float black = black_at(first / colors, y, channel);
            const float scale = 1 / range_;
            for (int x = first / colors; x < sensor_.width; x += period) {
                const float level = stored_at(x, y, channel);
                const bool is_bad = bad_value_ && level == static_cast<float>(*bad_value_);
                const float sample = ((is_bad ? stand_in(x, y, channel) : level) - black) * scale;
                bright.add(color, sample);
                samples[size_t{1} * x * channels_ + channel] = held_within(sample, -1, 1e6F);
            }
        }
        for (const Rect& bad : opcodes_.bad_areas) {
            if (y < bad.top || y >= bad.bottom || channels_ > 1) continue;
            for (int x = std::max(bad.left, 0); x < std::min(bad.right, sensor_.width); ++x)
                samples[x] =
                    held_within((stand_in(x, y, 0, bad.width() > bad.height()) - black_at(x, y, 0)) / range_, -1, 1e6F);
        }
        for (const AreaOpcode& opcode : opcodes_.areas) opcode.apply(sensor_, y, samples);
    }

private:
    bool is_float() const { return stored_.info.depth() == Depth::f32; }

    float stored_at(int x, int y, int channel) const {
        const int index = x * stored_channels_ + std::min(channel, stored_channels_ - 1);
        return is_float() ? stored_.row<float>(y)[index] : static_cast<float>(stored_.row<uint16_t>(y)[index]);
    }

    /// The mean of two neighbours of the same colour.
    float stand_in(int x, int y, int channel, bool in_the_column = false) const {
        const auto at = [&](int way) {
            const auto moved = [&](int place, int size) {
                const int there = place + way * sensor_.period;
                return there >= 0 && there < size ? there : std::clamp(place - way * sensor_.period, 0, size - 1);
            };
            return in_the_column ? stored_at(x, moved(y, sensor_.height), channel)
                                 : stored_at(moved(x, sensor_.width), y, channel);
        };
        return (at(-1) + at(1)) / 2;
    }

    float black_at(int x, int y, int channel) const {
        // LibRaw tells a Bayer mosaic's two greens apart.
        const unsigned color = sensor_.period == 2   ? (filters_ >> ((y % 8 * 2 + x % 2) * 2)) & 3U
                               : sensor_.period == 6 ? sensor_.pattern[y % side][x % side]
                                                     : channel;
        const auto sum = [&](auto common, const auto& table) {
            const unsigned rows = color_.cblack[4];
            const unsigned columns = color_.cblack[5];
            return static_cast<float>(common + table[color] +
                                      (rows * columns == 0 ? 0 : table[6 + y % rows * columns + x % columns]));
        };
        return is_float() ? sum(color_.dng_levels.dng_fblack, color_.dng_levels.dng_fcblack)
                          : sum(color_.black, color_.cblack);
    }

    const libraw_colordata_t& color_;
    const Sensor& sensor_;
    const Opcodes& opcodes_;
    unsigned filters_;
    int channels_;
    int stored_channels_ = 1;
    ImageView stored_;
    std::optional<uint32_t> bad_value_;
    float black_ = 0;
    float range_ = 1;
};

}  // namespace

std::optional<Sensor> sensor_layout(LibRaw& raw) {
    const libraw_iparams_t& kind = raw.imgdata.idata;
    const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
    // Phase One's files need corrections that only LibRaw's processing applies.
    if (kind.is_foveon != 0 || raw.is_fuji_rotated() != 0 || std::abs(sizes.pixel_aspect - 1) > 0.005 ||
        raw.imgdata.color.phase_one_data.format != 0)
        return std::nullopt;
    Sensor sensor{sizes.width, sizes.height, {0, 0, sizes.width, sizes.height}};
    sensor.is_monochrome = kind.colors == 1;
    if (sensor.is_monochrome) return sensor;
    if (kind.colors != 3 || std::string_view(kind.cdesc, 3) != "RGB") return std::nullopt;
    if (kind.filters == 0) return sensor;

    constexpr unsigned xtrans = 9;
    sensor.period = kind.filters == xtrans ? side : 2;
    for (int index = 0; index < side * side; ++index) {
        const int color = raw.COLOR(index / side, index % side);
        sensor.pattern[index / side][index % side] = color == 0 || color == 2 ? color : 1;
    }
    const bool repeats_after_two_rows = kind.filters == (kind.filters & 0xffU) * 0x01010101U;
    const bool is_known = kind.filters == xtrans ? has_all_colors_in_every_three_by_three(sensor)
                                                 : repeats_after_two_rows && is_bayer(sensor);
    return is_known ? std::optional(sensor) : std::nullopt;
}

ImageInfo info_of_samples(LibRaw& raw, const Sensor& sensor) {
    const Depth depth = raw.is_floating_point() != 0 ? Depth::f32 : Depth::u16;
    return {sensor.width, sensor.height,
            sensor.period > 1 || sensor.is_monochrome ? gray_format(depth) : rgba_format(depth)};
}

void copy_samples(const LibRaw& raw, const DngTags& tags, const Opcodes& opcodes, Sensor& sensor,
                  const ImageView& samples) {
    const int channels = samples.info.channels();
    const SensorRows rows(raw, tags, opcodes, sensor, channels);
    const auto black = static_cast<float>(sensor.black = rows.black());
    tbb::combinable<BrightSamples> bright;
    tbb::parallel_for(tbb::blocked_range(0, sensor.height, 32), [&](const tbb::blocked_range<int>& band) {
        std::vector<float> row(size_t{1} * sensor.width * channels, 1.F);
        for (int y = band.begin(); y < band.end(); ++y) {
            rows.read(y, row, bright.local());
            if (samples.info.depth() == Depth::f32) {
                std::ranges::copy(row, samples.row<float>(y));
                continue;
            }
            std::ranges::transform(row, samples.row<uint16_t>(y), [black](float sample) {
                return to_sample<uint16_t>(65535 * (black + (1 - black) * sample));
            });
        }
    });
    BrightSamples all;
    bright.combine_each([&all](const BrightSamples& part) { all.add(part); });
    for (size_t c = 0; c < 3; ++c)
        sensor.saturation[c] = all.saturation(sensor.is_monochrome ? 0 : c, samples.info.pixels());
}

void copy_processed(const LibRaw& raw, const ImageView& samples) {
    const libraw_colordata_t& color = raw.imgdata.color;
    const int colors = raw.imgdata.idata.colors;
    // Where the first colour saturates.
    const float white = 65535 * *std::min_element(color.pre_mul, color.pre_mul + colors);
    if (!(white > 0)) throw Damaged("its white balance makes no sense");
    tbb::parallel_for(0, samples.info.height, [&](int y) {
        for (int x = 0; x < samples.info.width; ++x) {
            const uint16_t* own = raw.imgdata.image[size_t{1} * y * samples.info.width + x];
            Triple light{};
            for (size_t c = 0; c < 3; ++c)
                light[c] =
                    (colors == 1 ? own[0] : std::inner_product(own, own + colors, color.rgb_cam[c], 0.0)) / white;
            light = filters::develop::srgb_to_wide * light;
            samples.row<Pixel<float, 4>>(y)[x] = {
                {static_cast<float>(light[0]), static_cast<float>(light[1]), static_cast<float>(light[2]), 1}};
        }
    });
}

}  // namespace warpshop
