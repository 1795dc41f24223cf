#include "app/files/raw/description.h"

#include <algorithm>

#include "app/files/codecs/reading.h"
#include "app/files/orientation.h"
#include "gpu/filters/develop/white.h"

namespace warpshop {
namespace {

namespace develop = filters::develop;

Calibration libraws_calibration(const libraw_colordata_t& color) {
    Matrix3 to_srgb{};
    for (size_t index = 0; index < 9; ++index) to_srgb[index / 3][index % 3] = color.rgb_cam[index / 3][index % 3];
    return develop::daylight_calibration(to_srgb, {1 / color.pre_mul[0], 1 / color.pre_mul[1], 1 / color.pre_mul[2]});
}

/// Some old cameras store a patch of gray sites in place of factors.
std::optional<Triple> libraws_neutral(const LibRaw& raw, const Sensor& sensor) {
    const libraw_colordata_t& color = raw.imgdata.color;
    Triple sums{};
    for (int index = 0; index < 64 && sensor.period == 2; ++index) {
        const int c = sensor.pattern[index / 8 % 2][index % 2];
        const int row = index / 8;
        const double level = color.white[row][index % 8];
        sums[c] += std::max(level - color.black - color.cblack[c], 0.0) / (c == 1 ? 2 : 1);
    }
    if (color.as_shot_wb_applied != 0) return Triple{1, 1, 1};
    if (color.cam_mul[0] >= 0 && std::ranges::min(sums) > 0) return sums;
    if (color.cam_mul[0] <= 0 || color.cam_mul[1] <= 0 || color.cam_mul[2] <= 0) return std::nullopt;
    return Triple{1 / color.cam_mul[0], 1 / color.cam_mul[1], 1 / color.cam_mul[2]};
}

void check_matrix(const Sensor& sensor) {
    const auto is_sound = [](const Triple& row) {
        return std::ranges::all_of(row, [](double entry) { return std::abs(entry) < 50; });
    };
    for (const double kelvin : {3000, 6500}) {
        if (!std::ranges::all_of(develop::balanced_to_light(sensor, develop::neutral_of(sensor, {kelvin, 0})),
                                 is_sound))
            throw Damaged("its colour matrix makes no sense");
    }
}

}  // namespace

Rect camera_frame(const LibRaw& raw, const DngTags& tags) {
    const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
    const ImageInfo active{sizes.width, sizes.height};
    if (raw.imgdata.idata.dng_version != 0) return tags.default_crop(active).value_or(Rect::of(active));
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    const libraw_raw_inset_crop_t& crop = sizes.raw_inset_crops[0];
#else
    const libraw_raw_inset_crop_t& crop = sizes.raw_inset_crop;
#endif
    const int left = crop.cleft - sizes.left_margin;
    const int top = crop.ctop - sizes.top_margin;
    const Rect frame = Rect{left, top, left + crop.cwidth, top + crop.cheight}.within(active);
    // LibRaw leaves a crop that it does not know at 0 or 65535.
    return frame.pixels() > active.pixels() / 2 ? frame : Rect::of(active);
}

bool read_colors(const LibRaw& raw, const DngTags& tags, Sensor& sensor) {
    if (sensor.is_monochrome) return true;
    const Calibration known = libraws_calibration(raw.imgdata.color);
    sensor.calibrations = tags.calibrations().value_or(std::array{known, known});
    check_matrix(sensor);
    std::optional<Triple> neutral = tags.shot_neutral(sensor);
    if (!neutral) neutral = libraws_neutral(raw, sensor);
    sensor.shot_neutral = develop::normalised(neutral.value_or(develop::neutral_of(sensor, {5500, 10})));
    if (!std::ranges::all_of(sensor.shot_neutral, [](double color) { return color > 0.01 && color <= 1; }))
        throw Damaged("its white balance makes no sense");
    return neutral.has_value();
}

Sensor processed_sensor(const ImageInfo& info) {
    // LibRaw has dealt with saturation.
    constexpr double never = 1e6;
    const Calibration wide = develop::daylight_calibration(inverse(develop::srgb_to_wide), {1, 1, 1});
    return {.width = info.width,
            .height = info.height,
            .frame = Rect::of(info),
            .saturation = {never, never, never},
            .calibrations = {wide, wide}};
}

Capture upright_capture(Sensor sensor, std::optional<LensProfile> lens, int orientation) {
    const Turn turn = turn_of(orientation);
    const Affine mirror{turn.from_right ? -1.0 : 1.0,
                        0,
                        turn.from_right ? 1.0 * sensor.width : 0,
                        0,
                        turn.from_bottom ? -1.0 : 1.0,
                        turn.from_bottom ? 1.0 * sensor.height : 0};
    const Affine to_upright = (turn.swaps_axes ? Affine{0, 1, 0, 1, 0, 0} : Affine()) * mirror;
    const auto stored = sensor.pattern;
    constexpr int side = Sensor::pattern_side;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const Point place = to_upright.inverse()({x + 0.5, y + 0.5});
            sensor.pattern[y][x] =
                stored[static_cast<int>(place.y + side) % side][static_cast<int>(place.x + side) % side];
        }
    }
    if (turn.swaps_axes) std::swap(sensor.width, sensor.height);
    const Rect frame = sensor.frame = sensor.frame.mapped(to_upright);
    if (lens) {
        const Point center = to_upright(lens->center);
        lens->center = {(center.x - frame.left) / frame.width(), (center.y - frame.top) / frame.height()};
        lens->unit /= frame.width();
        if (std::min(lens->center.x, lens->center.y) <= 0 || std::max(lens->center.x, lens->center.y) >= 1)
            lens.reset();
    }
    return {sensor, lens};
}

}  // namespace warpshop
