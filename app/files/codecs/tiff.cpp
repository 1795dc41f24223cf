#include "app/files/codecs/libvips.h"

#include <tiffio.h>

#include "app/files/atomic_file.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/tiff_directory.h"

namespace warpshop {
namespace {

/// Most RAW files are TIFF files whose first picture is a small preview.
bool is_camera_raw(const TiffReader& reader, const TiffDirectory& first) {
    const auto holds_sensor_data = [](const TiffDirectory& directory) {
        constexpr uint64_t linear_raw = 34892;
        const uint64_t photometric = directory.number(TIFFTAG_PHOTOMETRIC);
        return photometric == PHOTOMETRIC_CFA || photometric == linear_raw || directory.has(TIFFTAG_CFAPATTERN);
    };
    if (first.has(TIFFTAG_DNGVERSION) || holds_sensor_data(first)) return true;
    constexpr uint64_t most_previews = 4;
    for (uint64_t index = 0; first.has(TIFFTAG_SUBIFD) && index < most_previews; ++index) {
        if (holds_sensor_data(reader.directory(first.fields.at(TIFFTAG_SUBIFD).at(index)))) return true;
    }
    return false;
}

void refuse_undecodable(const TiffDirectory& page) {
    const uint64_t bits = page.number(TIFFTAG_BITSPERSAMPLE, 1);
    const std::string depth = std::to_string(bits) + "-bit";
    if (page.number(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP && bits < 32) {
        throw Unsupported(bits == 16 ? "half-float (16-bit floating-point) TIFF" : depth + " floating-point TIFF");
    }
    const uint64_t photometric = page.number(TIFFTAG_PHOTOMETRIC);
    const uint64_t samples = page.number(TIFFTAG_SAMPLESPERPIXEL, 1);
    if (!std::has_single_bit(bits)) throw Unsupported(depth + " TIFF");
    if (bits < 8 && samples > 1 && photometric != PHOTOMETRIC_PALETTE) throw Unsupported(depth + " multi-channel TIFF");
    if (page.has(TIFFTAG_TILEWIDTH) && page.number(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && samples > 1) {
        throw Unsupported("tiled planar TIFF");
    }
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV) throw Unsupported("LogLuv TIFF");
    if (photometric == PHOTOMETRIC_ICCLAB || photometric == PHOTOMETRIC_ITULAB)
        throw Unsupported("ICC or ITU Lab TIFF");
    const uint64_t compression = page.number(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(static_cast<uint16_t>(compression)) == 0) {
        throw Unsupported("compression " + std::to_string(compression) + " TIFF");
    }
}

void check_complete(const TiffDirectory& page, uint64_t file_size) {
    const bool tiled = page.has(TIFFTAG_TILEOFFSETS);
    const auto offsets = page.fields.find(tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
    const auto sizes = page.fields.find(tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
    if (offsets == page.fields.end() || sizes == page.fields.end()) return;
    for (uint64_t index = 0; index < offsets->second.count(); ++index) {
        if (offsets->second.at(index) + sizes->second.at(index) > file_size) throw CutOff();
    }
}

/// libvips would divide by alpha without rounding, and floats by the wrong scale. So it is told that alpha is straight.
bool hide_premultiplication(const TiffReader& reader, const TiffDirectory& page, std::span<char> file) {
    if (page.number(TIFFTAG_EXTRASAMPLES) != EXTRASAMPLE_ASSOCALPHA) return false;
    const TiffField& field = page.fields.at(TIFFTAG_EXTRASAMPLES);
    file[field.offset + (reader.big_endian() ? field.data.size() / field.count() - 1 : 0)] = EXTRASAMPLE_UNASSALPHA;
    return true;
}

}  // namespace

void read_tiff(Reading& reading) {
    const TiffReader reader(reading.bytes());
    const TiffDirectory page = reader.first();
    if (is_camera_raw(reader, page)) throw Unsupported("camera RAW");
    if (page.cut_off) throw CutOff();
    reading.check_size(page.number(TIFFTAG_IMAGEWIDTH), page.number(TIFFTAG_IMAGELENGTH));
    refuse_undecodable(page);
    check_complete(page, reading.file.size());
    const bool premultiplied = hide_premultiplication(reader, page, reading.file);
    reading.orientation = static_cast<int>(page.number(TIFFTAG_ORIENTATION, 1));

    VipsPicture image = open_with_vips("tiffload_source", reading);
    read_vips_metadata(image, reading);
    Metadata& metadata = reading.picture.metadata;
    metadata.exif = exif_of_tiff(reading.bytes());
    if (page.has(TIFFTAG_XRESOLUTION) && page.number(TIFFTAG_RESOLUTIONUNIT) != RESUNIT_NONE) {
        metadata.x_dpi = dpi_of_pixels_a_metre(image->Xres * 1000);
        metadata.y_dpi = dpi_of_pixels_a_metre(image->Yres * 1000);
    }
    read_vips_pixels(std::move(image), reading, premultiplied);
}

void write_tiff(const Writing& writing, QIODevice& file) {
    const bool floats = writing.rows.layout().depth == Depth::f32;
    const bool big = writing.rows.row_bytes() * writing.rows.height() > largest_classic_tiff;
    QByteArray tiff = encode_with_vips(writing, [&](VipsImage* image, VipsTarget* target) {
        return vips_tiffsave_target(image, target, "compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE, "predictor",
                                    floats ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL,
                                    "resunit", VIPS_FOREIGN_TIFF_RESUNIT_INCH, "bigtiff", static_cast<gboolean>(big),
                                    nullptr);
    });
    if (!writing.metadata.exif.isEmpty()) add_exif_to_tiff(tiff, writing.metadata.exif);
    write_all(file, tiff);
}

}  // namespace warpshop
