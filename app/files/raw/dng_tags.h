#pragma once

#include <QByteArray>
#include <map>
#include <vector>

#include "gpu/core/capture.h"

namespace warpshop {

enum class DngTag : uint16_t {
    compression = 259,
    white_level = 50717,
    default_crop_origin = 50719,
    default_crop_size = 50720,
    color_matrix = 50721,
    camera_calibration = 50723,
    analog_balance = 50727,
    as_shot_neutral = 50728,
    as_shot_white_xy = 50729,
    baseline_exposure = 50730,
    calibration_illuminant = 50778,
    forward_matrix = 50964,
    opcodes_for_stored = 51008,
    opcodes_for_linear = 51009,
    opcodes_for_colors = 51022
};

/// What a DNG says of its raw picture. LibRaw reads only a part of it. Each reader throws Damaged for absurd values.
class DngTags {
public:
    DngTags() = default;
    /// Empty where Exiv2 cannot read the file.
    explicit DngTags(QByteArrayView file);

    /// Empty unless it has at least so many. `second` asks for the tag of the second calibration.
    std::vector<double> numbers(DngTag tag, size_t count, bool second = false) const;
    QByteArray bytes(DngTag tag) const;

    std::optional<std::array<Calibration, 2>> calibrations() const;
    /// It needs the sensor's calibrations.
    std::optional<Triple> shot_neutral(const Sensor& sensor) const;
    std::optional<Rect> default_crop(const ImageInfo& active_area) const;
    double baseline_exposure() const;

private:
    std::optional<Calibration> calibration(bool second) const;

    std::map<uint16_t, std::vector<double>> numbers_;
    std::map<uint16_t, QByteArray> bytes_;
};

}  // namespace warpshop
