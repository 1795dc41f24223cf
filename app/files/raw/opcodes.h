#pragma once

#include <span>
#include <vector>

#include "app/files/raw/dng_tags.h"

namespace warpshop {

/// One of a DNG's opcodes that change the samples of an area, each on its own.
struct AreaOpcode {
    enum class Kind : uint32_t { table = 7, polynomial, gain_map, row_delta, column_delta, row_scale, column_scale };

    Kind kind = Kind::table;
    Rect area = {};
    int first_plane = 0;
    int planes = 1;
    int row_step = 1;
    int column_step = 1;
    /// It counts colours as planes, also where it meets a mosaic.
    bool is_for_colors = false;
    std::vector<float> values = {};

    // A gain map's grid. Its places are fractions of the picture.
    int grid_rows = 0;
    int grid_columns = 0;
    int grid_planes = 0;
    Point grid_spacing = {};
    Point grid_origin = {};

    /// `samples` are one row of the picture, from 0 at black to 1 at white.
    void apply(const Sensor& sensor, int y, std::span<float> samples) const;

private:
    float gain_at(double across, double down, int plane) const;
    float changed(float sample, const Sensor& sensor, int x, int y, int plane) const;
};

/// What a DNG's three lists of opcodes ask for, in the stored picture's active area.
struct Opcodes {
    /// Throws Damaged. The active area begins at `margins` in the stored picture.
    Opcodes(const DngTags& tags, const ImageInfo& active_area, Point margins);

    /// Sites to be replaced: those with this stored value, and those in these rectangles.
    std::optional<uint32_t> bad_value;
    std::vector<Rect> bad_areas;
    std::vector<AreaOpcode> areas;
    /// Its centre and unit are in pixels.
    std::optional<LensProfile> lens;
    /// One of them is of a kind that is not known here, and the file does not call it optional.
    bool lacks_one = false;
};

}  // namespace warpshop
