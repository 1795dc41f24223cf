#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace warpshop {

/// What a tag of a picture's main directory is to a save.
enum class TagRole {
    /// True of the edited picture too.
    descriptive,
    /// Orientation, resolution and chroma position: EXIF's to state, and a TIFF writer's own.
    layout,
    /// GeoTIFF, which ties pixels to places on Earth.
    map,
    /// How this file stores its pixels, colours and other metadata; the next file states its own.
    storage,
    /// Private to some program, which may keep places in the picture or in the file there.
    unknown
};

inline TagRole role_of_tag(uint16_t tag) {
    const auto is_among = [tag](std::initializer_list<uint16_t> tags) { return std::ranges::count(tags, tag) > 0; };
    // Names, description, make, model, software, date, artist, computer, rating, copyright, and Windows' five texts.
    if (is_among({11, 269, 270, 271, 272, 285, 305, 306, 315, 316, 0x4746, 0x4749, 0x8298, 0x9c9b, 0x9c9c, 0x9c9d,
                  0x9c9e, 0x9c9f}))
        return TagRole::descriptive;
    if (is_among({274, 282, 283, 296, 531})) return TagRole::layout;
    if (is_among({33550, 33922, 34264, 34735, 34736, 34737, 42112, 42113})) return TagRole::map;
    // The baseline's and JPEG's range; Windows' thumbnail; IPTC, Photoshop's resources, the links to EXIF and GPS,
    // the profile, a printer's hints and padding.
    if ((tag >= 254 && tag <= 700) || (tag >= 0x5000 && tag <= 0x5113) ||
        is_among({32995, 32996, 32997, 32998, 33723, 34377, 34665, 34675, 34853, 0xc4a5, 0xea1c, 0xea1d}))
        return TagRole::storage;
    return TagRole::unknown;
}

}  // namespace warpshop
