#include "app/files/raw/dng_tags.h"

#include <algorithm>

#include "app/files/codecs/reading.h"
#include "app/files/metadata/exiv2.h"
#include "gpu/filters/develop/white.h"

namespace warpshop {
namespace {

/// The first page, or that of its sub-pictures which is no preview.
std::string group_of_raw_picture(const Exiv2::ExifData& fields) {
    constexpr uint16_t new_subfile_type = 254;
    for (const Exiv2::Exifdatum& field : fields) {
        if (field.groupName().starts_with("SubImage") && field.tag() == new_subfile_type && field.toString() == "0")
            return field.groupName();
    }
    return "Image";
}

/// By EXIF's numbers for light sources.
double kelvin_of_illuminant(double number) {
    static const std::map<double, double> kelvins{{1, 5500},  {2, 4150},  {3, 2850},  {4, 5500},  {9, 5500},
                                                  {10, 6500}, {11, 7500}, {12, 6400}, {13, 5050}, {14, 4150},
                                                  {15, 3525}, {16, 2925}, {17, 2850}, {18, 4874}, {19, 6774},
                                                  {20, 5500}, {21, 6500}, {22, 7500}, {23, 5000}, {24, 3200}};
    const auto found = kelvins.find(number);
    return found == kelvins.end() ? 5000 : found->second;
}

std::optional<Matrix3> matrix_of(const std::vector<double>& numbers) {
    if (std::ranges::all_of(numbers, [](double number) { return number == 0; })) return std::nullopt;
    Matrix3 matrix{};
    for (size_t index = 0; index < 9; ++index) matrix[index / 3][index % 3] = numbers[index];
    return matrix;
}

}  // namespace

DngTags::DngTags(QByteArrayView file) {
    with_exiv2([&] {
        const auto image = Exiv2::ImageFactory::open(exiv2_bytes(file), file.size());
        image->readMetadata();
        for (const std::string& group : {std::string("Image"), group_of_raw_picture(image->exifData())}) {
            for (const Exiv2::Exifdatum& field : image->exifData()) {
                constexpr int most_numbers = 16;
                if (field.groupName() != group) continue;
                if (field.tag() >= static_cast<uint16_t>(DngTag::opcodes_for_stored))
                    bytes_[field.tag()] = bytes_of(field);
                std::vector<double>& numbers = numbers_[field.tag()] = {};
                for (int index = 0; index < most_numbers && std::cmp_less(index, field.count()); ++index)
                    numbers.push_back(field.toFloat(index));
            }
        }
        return true;
    });
}

std::vector<double> DngTags::numbers(DngTag tag, size_t count, bool second) const {
    const auto found = numbers_.find(static_cast<uint16_t>(static_cast<int>(tag) + (second ? 1 : 0)));
    return found == numbers_.end() || found->second.size() < count ? std::vector<double>() : found->second;
}

QByteArray DngTags::bytes(DngTag tag) const {
    const auto found = bytes_.find(static_cast<uint16_t>(tag));
    return found == bytes_.end() ? QByteArray() : found->second;
}

std::optional<Calibration> DngTags::calibration(bool second) const {
    const std::optional<Matrix3> from_xyz = matrix_of(numbers(DngTag::color_matrix, 9, second));
    if (!from_xyz) return std::nullopt;
    const std::vector<double> light = numbers(DngTag::calibration_illuminant, 1, second);
    const std::vector<double> balance = numbers(DngTag::analog_balance, 3);
    return Calibration{kelvin_of_illuminant(light.empty() ? 0 : light[0]), *from_xyz,
                       (balance.empty() ? identity_matrix : diagonal({balance[0], balance[1], balance[2]})) *
                           matrix_of(numbers(DngTag::camera_calibration, 9, second)).value_or(identity_matrix),
                       matrix_of(numbers(DngTag::forward_matrix, 9, second))};
}

std::optional<std::array<Calibration, 2>> DngTags::calibrations() const {
    const std::optional<Calibration> first = calibration(false);
    if (!first) return std::nullopt;
    const Calibration second = calibration(true).value_or(*first);
    return first->kelvin < second.kelvin ? std::array{*first, second} : std::array{second, *first};
}

std::optional<Triple> DngTags::shot_neutral(const Sensor& sensor) const {
    if (const std::vector<double> neutral = numbers(DngTag::as_shot_neutral, 3); !neutral.empty())
        return Triple{neutral[0], neutral[1], neutral[2]};
    const std::vector<double> xy = numbers(DngTag::as_shot_white_xy, 2);
    if (xy.empty()) return std::nullopt;
    const bool is_a_color = xy[0] > 0 && xy[1] > 0 && xy[0] + xy[1] < 1;
    if (!is_a_color) throw Damaged("its white balance makes no sense");
    return filters::develop::neutral_of_xy(sensor, {xy[0], xy[1]});
}

std::optional<Rect> DngTags::default_crop(const ImageInfo& active_area) const {
    const std::vector<double> size = numbers(DngTag::default_crop_size, 2);
    if (size.empty()) return std::nullopt;
    std::vector<double> origin = numbers(DngTag::default_crop_origin, 2);
    origin.resize(2);
    const bool is_inside = size[0] >= 1 && size[1] >= 1 && origin[0] >= 0 && origin[1] >= 0 &&
                           origin[0] < active_area.width && origin[1] < active_area.height;
    if (!is_inside) throw Damaged("its crop lies outside its picture");
    const auto whole = [](double length) {
        return static_cast<int>(std::lround(std::min<double>(length, longest_side)));
    };
    return Rect{whole(origin[0]), whole(origin[1]), whole(origin[0]) + whole(size[0]),
                whole(origin[1]) + whole(size[1])}
        .within(active_area);
}

double DngTags::baseline_exposure() const {
    const std::vector<double> stops = numbers(DngTag::baseline_exposure, 1);
    if (!stops.empty() && !(std::abs(stops[0]) <= 24)) throw Damaged("its baseline exposure makes no sense");
    return stops.empty() ? 0 : stops[0];
}

}  // namespace warpshop
