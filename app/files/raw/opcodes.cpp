#include "app/files/raw/opcodes.h"

#include <QDataStream>
#include <QIODevice>
#include <algorithm>

#include "app/files/codecs/reading.h"
#include "app/files/raw/lens_profile.h"

namespace warpshop {
namespace {

enum : uint32_t { warp_rectilinear = 1, fix_vignette_radial = 3, fix_bad_constant, fix_bad_list, trim_bounds };

[[noreturn]] void refuse_opcodes() { throw Damaged("its opcodes make no sense"); }

/// Opcodes are big-endian in any file.
class OpcodeBytes {
public:
    explicit OpcodeBytes(const QByteArray& bytes) : stream_(bytes) {}

    template <class T>
    T next() {
        stream_.setFloatingPointPrecision(sizeof(T) == 4 ? QDataStream::SinglePrecision : QDataStream::DoublePrecision);
        T value{};
        stream_ >> value;
        if (stream_.status() != QDataStream::Ok || !(std::abs(static_cast<double>(value)) < 1e10)) refuse_opcodes();
        return value;
    }
    /// A size or a place.
    int count(int least = 0) {
        const auto value = next<uint32_t>();
        if (std::cmp_less(value, least)) refuse_opcodes();
        return static_cast<int>(std::min<uint32_t>(value, longest_side));
    }
    Rect rect() {
        const std::array sides{count(), count(), count(), count()};
        return {sides[1], sides[0], sides[3], sides[2]};
    }
    template <class T>
    std::vector<float> floats(double length) {
        std::vector<float> values;
        while (static_cast<double>(values.size()) < length) values.push_back(static_cast<float>(next<T>()));
        return values;
    }
    QByteArray block() { return stream_.device()->read(std::min<qint64>(next<uint32_t>(), left())); }
    qint64 left() const { return stream_.device()->bytesAvailable(); }

private:
    QDataStream stream_;
};

AreaOpcode read_area_opcode(AreaOpcode::Kind kind, OpcodeBytes& bytes, bool is_for_colors) {
    using enum AreaOpcode::Kind;
    AreaOpcode opcode{kind, bytes.rect(), bytes.count(), bytes.count(1), bytes.count(1), bytes.count(1), is_for_colors};
    if (kind == gain_map) {
        opcode.grid_rows = bytes.count(1);
        opcode.grid_columns = bytes.count(1);
        for (Point* point : {&opcode.grid_spacing, &opcode.grid_origin}) {
            point->y = bytes.next<double>();
            point->x = bytes.next<double>();
        }
        opcode.grid_planes = bytes.count(1);
        opcode.values = bytes.floats<float>(1.0 * opcode.grid_rows * opcode.grid_columns * opcode.grid_planes);
        if (std::ranges::min(opcode.values) < 0 || std::ranges::max(opcode.values) > 1000) refuse_opcodes();
    } else if (kind == polynomial) {
        constexpr int highest_degree = 8;
        opcode.values = bytes.floats<double>(std::min(bytes.count(), highest_degree) + 1);
    } else {
        opcode.values = kind == table ? bytes.floats<uint16_t>(bytes.count(1)) : bytes.floats<float>(bytes.count(1));
    }
    return opcode;
}

void read_bad_areas(OpcodeBytes& bytes, Point margins, std::vector<Rect>& areas) {
    bytes.count();
    const int points = bytes.count();
    const int rects = bytes.count();
    for (int index = 0; index < points + rects; ++index) {
        Rect area;
        if (index < points) {
            area.top = bytes.count();
            area.left = bytes.count();
            area = {area.left, area.top, area.left + 1, area.top + 1};
        } else {
            area = bytes.rect();
        }
        if (!area.is_empty()) areas.push_back(area.mapped(Affine::shift(-margins.x, -margins.y)));
    }
}

/// The tangential terms of a warp are left out: cameras write zeros.
void read_lens_opcode(uint32_t id, OpcodeBytes& bytes, const ImageInfo& picture, LensProfile& lens) {
    if (id == warp_rectilinear) {
        const int planes = bytes.count(1);
        for (int plane = 0; plane < planes; ++plane) {
            Bend bend;
            for (size_t term = 0; term < 4; ++term) bend.factors.at(2 * term) = bytes.next<double>();
            bytes.floats<double>(2);
            if (!bend.keeps_order()) refuse_opcodes();
            std::fill(lens.bends.begin() + std::min(plane, 3), lens.bends.end(), bend);
        }
    } else {
        const std::vector<float> terms = bytes.floats<double>(5);
        lens.stops = stops_through([&terms](double distance) {
            double gain = 1;
            for (size_t term = 0; term < terms.size(); ++term) gain += terms[term] * std::pow(distance, 2 * term + 2);
            if (gain < 0.01 || gain > 100) refuse_opcodes();
            return gain;
        });
    }
    const auto x = bytes.next<double>();
    const auto y = bytes.next<double>();
    if (std::min(x, y) <= 0 || std::max(x, y) >= 1) refuse_opcodes();
    lens.center = {x * picture.width, y * picture.height};
    lens.unit = std::hypot(std::max(x, 1 - x) * picture.width, std::max(y, 1 - y) * picture.height);
    lens.keeps_scale = true;
}

}  // namespace

float AreaOpcode::gain_at(double across, double down, int plane) const {
    const auto place = [](double fraction, double origin, double spacing, int count) {
        return spacing > 0 ? std::clamp((fraction - origin) / spacing, 0.0, count - 1.0) : 0;
    };
    const double x = place(across, grid_origin.x, grid_spacing.x, grid_columns);
    const double y = place(down, grid_origin.y, grid_spacing.y, grid_rows);
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const auto line = [&](int index) {
        const float* gains = &values[size_t{1} * index * grid_columns * grid_planes + std::min(plane, grid_planes - 1)];
        const float left = gains[ptrdiff_t{column} * grid_planes];
        return left + (x - column) * (gains[ptrdiff_t{std::min(column + 1, grid_columns - 1)} * grid_planes] - left);
    };
    return static_cast<float>(std::lerp(line(row), line(std::min(row + 1, grid_rows - 1)), y - row));
}

float AreaOpcode::changed(float sample, const Sensor& sensor, int x, int y, int plane) const {
    const auto entry = [this](double index) {
        return values[static_cast<size_t>(std::clamp<double>(index, 0, static_cast<double>(values.size()) - 1))];
    };
    if (kind == Kind::gain_map) return sample * gain_at((x + 0.5) / sensor.width, (y + 0.5) / sensor.height, plane);
    if (kind == Kind::table) return entry(sample * 65535.0 + 0.5) / 65535;
    if (kind == Kind::polynomial) {
        float sum = 0;
        for (size_t term = values.size(); term-- > 0;) sum = sum * sample + values[term];
        return sum;
    }
    const bool is_by_row = kind == Kind::row_delta || kind == Kind::row_scale;
    const float own = entry(is_by_row ? 1.0 * (y - area.top) / row_step : 1.0 * (x - area.left) / column_step);
    return kind == Kind::row_delta || kind == Kind::column_delta ? sample + own : sample * own;
}

void AreaOpcode::apply(const Sensor& sensor, int y, std::span<float> samples) const {
    if (y < area.top || y >= area.bottom || (y - area.top) % row_step != 0) return;
    const int channels = static_cast<int>(samples.size()) / sensor.width;
    const auto& pattern = sensor.pattern[y % Sensor::pattern_side];
    for (int x = area.left; x < std::min(area.right, sensor.width); x += column_step) {
        for (int channel = 0; channel < std::min(channels, 3); ++channel) {
            const int plane =
                (is_for_colors && sensor.period > 1 ? pattern[x % Sensor::pattern_side] : channel) - first_plane;
            float& sample = samples[size_t{1} * x * channels + channel];
            if (plane >= 0 && plane < planes) sample = std::clamp(changed(sample, sensor, x, y, plane), -1.F, 1e6F);
        }
    }
}

Opcodes::Opcodes(const DngTags& tags, const ImageInfo& active_area, Point margins) {
    constexpr double lossy_jpeg = 34892;
    constexpr int most_opcodes = 64;
    const bool is_lossy = tags.numbers(DngTag::compression, 1) == std::vector{lossy_jpeg};
    for (const DngTag list : {DngTag::opcodes_for_stored, DngTag::opcodes_for_linear, DngTag::opcodes_for_colors}) {
        OpcodeBytes all(tags.bytes(list));
        const int count = all.left() == 0 ? 0 : all.count();
        if (count > most_opcodes) refuse_opcodes();
        for (int index = 0; index < count; ++index) {
            const auto id = all.next<uint32_t>();
            all.next<uint32_t>();
            const bool is_optional = (all.next<uint32_t>() & 1U) != 0;
            OpcodeBytes bytes(all.block());
            const auto kind = static_cast<AreaOpcode::Kind>(id);
            // LibRaw applies a lossy file's polynomials as it decodes. The default crop lies within any trim.
            if ((kind == AreaOpcode::Kind::polynomial && is_lossy) || id == trim_bounds) continue;
            if (id == warp_rectilinear || id == fix_vignette_radial) {
                read_lens_opcode(id, bytes, active_area, lens ? *lens : lens.emplace());
            } else if (id == fix_bad_constant) {
                bad_value = bytes.next<uint32_t>();
            } else if (id == fix_bad_list) {
                read_bad_areas(bytes, margins, bad_areas);
            } else if (kind >= AreaOpcode::Kind::table && kind <= AreaOpcode::Kind::column_scale &&
                       list != DngTag::opcodes_for_stored) {
                areas.push_back(read_area_opcode(kind, bytes, list == DngTag::opcodes_for_colors));
            } else {
                lacks_one = lacks_one || !is_optional;
            }
        }
    }
}

}  // namespace warpshop
