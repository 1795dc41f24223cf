#include "app/files/metadata/exif.h"

#include <algorithm>
#include <array>

#include "app/files/metadata/tiff_directory.h"

namespace warpshop {
namespace {

namespace tag {
constexpr uint16_t interop_index = 1;
constexpr uint16_t orientation = 274;
constexpr uint16_t x_resolution = 282;
constexpr uint16_t y_resolution = 283;
constexpr uint16_t resolution_unit = 296;
constexpr uint16_t photo_directory = 0x8769;
constexpr uint16_t gps_directory = 0x8825;
constexpr uint16_t maker_note = 0x927c;
constexpr uint16_t color_space = 0xa001;
constexpr uint16_t pixel_width = 0xa002;
constexpr uint16_t pixel_height = 0xa003;
constexpr uint16_t interop_directory = 0xa005;
constexpr uint16_t gamma = 0xa500;
}  // namespace tag

/// Name, description, make, model, software, date, artist, computer, rating, copyright, and Windows' five texts.
constexpr auto descriptive_tags = std::to_array<uint16_t>(
    {269, 270, 271, 272, 305, 306, 315, 316, 0x4746, 0x4749, 0x8298, 0x9c9b, 0x9c9c, 0x9c9d, 0x9c9e, 0x9c9f});
/// Orientation, resolution and chroma position, which a TIFF file states for itself.
constexpr auto geometry_tags = std::to_array<uint16_t>({274, 282, 283, 296, 531});

template <size_t Size>
bool is_among(uint16_t number, const std::array<uint16_t, Size>& tags) {
    return std::ranges::find(tags, number) != tags.end();
}

/// The thumbnail's directory is never read. Of the main one, fields that tell how pixels are stored are left behind.
struct Exif {
    explicit Exif(QByteArrayView bytes) {
        const TiffReader reader(bytes);
        big_endian = reader.big_endian();
        main = reader.first();
        readable = !main.fields.empty() || (!main.cut_off && (bytes.startsWith("II*") || bytes.startsWith("MM")));
        photo = reader.directory(main.number(tag::photo_directory));
        gps = reader.directory(main.number(tag::gps_directory));
        interop = reader.directory(photo.number(tag::interop_directory));
        photo.fields.erase(tag::interop_directory);
        photo.fields.erase(tag::gps_directory);
        std::erase_if(main.fields, [](const auto& field) {
            return !is_among(field.first, descriptive_tags) && !is_among(field.first, geometry_tags);
        });
    }

    void drop_geometry() {
        std::erase_if(main.fields, [](const auto& field) { return is_among(field.first, geometry_tags); });
    }

    void append_to(TiffWriter& writer) {
        const auto link = [&](TiffDirectory& parent, uint16_t number, const TiffDirectory& child) {
            if (!child.fields.empty()) parent.fields[number] = TiffField::number(TiffField::u32, writer.append(child));
        };
        link(photo, tag::interop_directory, interop);
        link(main, tag::photo_directory, photo);
        link(main, tag::gps_directory, gps);
        writer.set_first(writer.append(main));
    }

    QByteArray to_block() {
        QByteArray bytes;
        TiffWriter writer(bytes, big_endian);
        // Most maker notes hold offsets from the start of the block, so they stay readable only where they are.
        constexpr uint64_t farthest_note = 16384;
        const auto note = photo.fields.find(tag::maker_note);
        if (note != photo.fields.end() && note->second.offset >= 8 && note->second.offset < farthest_note) {
            bytes = bytes.leftJustified(static_cast<qsizetype>(note->second.offset), 0) + note->second.data;
        }
        append_to(writer);
        return bytes;
    }

    bool big_endian = false;
    bool readable = false;
    TiffDirectory main;
    TiffDirectory photo;
    TiffDirectory gps;
    TiffDirectory interop;
};

void update(TiffDirectory& directory, uint16_t number, const TiffField& field) {
    if (directory.has(number)) directory.fields[number] = field;
}

}  // namespace

QByteArray without_exif_prefix(QByteArrayView block) {
    return block.sliced(block.startsWith(exif_prefix) ? exif_prefix.size() : 0).toByteArray();
}

int exif_orientation(const QByteArray& exif) {
    return static_cast<int>(TiffReader(exif).first().number(tag::orientation, 1));
}

bool exif_says_adobe_rgb(const QByteArray& exif) {
    const Exif fields(exif);
    return fields.photo.number(tag::color_space) != 1 && fields.interop.data(tag::interop_index).startsWith("R03");
}

std::optional<QByteArray> revise_exif(const QByteArray& exif, const Revision& revision) {
    Exif fields(exif);
    if (!fields.readable) return std::nullopt;
    update(fields.main, tag::orientation, TiffField::number(TiffField::u16, 1));
    update(fields.photo, tag::pixel_width, TiffField::number(TiffField::u32, revision.width));
    update(fields.photo, tag::pixel_height, TiffField::number(TiffField::u32, revision.height));
    if (revision.x_dpi > 0 && revision.y_dpi > 0) {
        constexpr int inch = 2;
        update(fields.main, tag::x_resolution, TiffField::fraction(revision.x_dpi));
        update(fields.main, tag::y_resolution, TiffField::fraction(revision.y_dpi));
        update(fields.main, tag::resolution_unit, TiffField::number(TiffField::u16, inch));
    }
    if (revision.without_location) fields.gps = {};
    if (revision.now_srgb) {
        update(fields.photo, tag::color_space, TiffField::number(TiffField::u16, 1));
        update(fields.interop, tag::interop_index, {TiffField::ascii, QByteArray("R98", 4)});
        fields.photo.fields.erase(tag::gamma);
    }
    // Some makers keep a second thumbnail in their note.
    const QByteArray note = fields.photo.data(tag::maker_note);
    if (note.contains("\xff\xd8\xff\xdb") || note.contains("\xff\xd8\xff\xe0") || note.contains("\xff\xd8\xff\xc4")) {
        fields.photo.fields.erase(tag::maker_note);
    }
    return fields.to_block();
}

QByteArray exif_of_tiff(QByteArrayView file) {
    Exif fields(file);
    fields.drop_geometry();
    if (fields.main.fields.empty() && fields.photo.fields.empty() && fields.gps.fields.empty()) return {};
    return fields.to_block();
}

void add_exif_to_tiff(QByteArray& file, const QByteArray& exif) {
    const TiffReader reader(file);
    Exif fields(exif);
    fields.drop_geometry();
    fields.main.fields.merge(reader.first().fields);
    TiffWriter writer(file, reader.big_endian());
    fields.append_to(writer);
}

}  // namespace warpshop
