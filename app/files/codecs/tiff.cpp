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

bool is_planar(const TiffDirectory& page) {
    return page.number(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && page.number(TIFFTAG_SAMPLESPERPIXEL, 1) > 1;
}

bool is_planar_gray_with_alpha(const TiffDirectory& page) {
    return is_planar(page) && page.number(TIFFTAG_SAMPLESPERPIXEL) == 2 &&
           page.number(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK;
}

void refuse_undecodable(const TiffDirectory& page) {
    const uint64_t bits = page.number(TIFFTAG_BITSPERSAMPLE, 1);
    const std::string depth = std::to_string(bits) + "-bit";
    if (page.number(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP && bits < 32) {
        throw Unsupported(bits == 16 ? "half-float (16-bit floating-point) TIFF" : depth + " floating-point TIFF");
    }
    const uint64_t photometric = page.number(TIFFTAG_PHOTOMETRIC);
    const uint64_t samples = page.number(TIFFTAG_SAMPLESPERPIXEL, 1);
    if (!std::has_single_bit(bits) || bits > 32) throw Unsupported(depth + " TIFF");
    if (bits < 8 && samples > 1 && photometric != PHOTOMETRIC_PALETTE) throw Unsupported(depth + " multi-channel TIFF");
    if (is_planar(page) && page.has(TIFFTAG_TILEWIDTH)) throw Unsupported("tiled planar TIFF");
    if (is_planar(page) && photometric != PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_SEPARATED &&
        photometric != PHOTOMETRIC_YCBCR && !is_planar_gray_with_alpha(page)) {
        throw Unsupported("planar Lab, palette or multi-channel gray TIFF");
    }
    if (photometric == PHOTOMETRIC_CIELAB && samples > 3) throw Unsupported("transparent Lab TIFF");
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV) throw Unsupported("LogLuv TIFF");
    if (photometric == PHOTOMETRIC_ICCLAB || photometric == PHOTOMETRIC_ITULAB)
        throw Unsupported("ICC or ITU Lab TIFF");
    const uint64_t compression = page.number(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (photometric == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG) {
        throw Error("YCbCr TIFF files are supported only with JPEG compression");
    }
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

/// Changes a field's first value, which must be below 256, in our private copy of the file.
void overwrite(const TiffReader& reader, const TiffField& field, char value, std::span<char> file) {
    file[field.offset + (reader.big_endian() ? field.data.size() / field.count() - 1 : 0)] = value;
}

/// libvips turns only unsigned integers the right way round.
void invert_floats(const ImageView& pixels) {
    const size_t channels = pixels.info.channels();
    float* samples = pixels.row<float>(0);
    for (size_t index = 0; index < pixels.info.pixels() * channels; ++index) {
        if (index % channels != 3) samples[index] = 1 - samples[index];
    }
}

/// The bytes as they lie in the file: many programs declare them as 32-bit numbers, in either byte order.
QByteArray iptc_of_tiff(const TiffDirectory& page, QByteArrayView file) {
    const auto field = page.fields.find(TIFFTAG_RICHTIFFIPTC);
    if (field == page.fields.end()) return {};
    return file.sliced(static_cast<qsizetype>(field->second.offset), field->second.data.size()).toByteArray();
}

void add_iptc_to_tiff(QByteArray& file, const QByteArray& iptc) {
    const TiffReader reader(file);
    TiffDirectory page = reader.first();
    page.fields[TIFFTAG_RICHTIFFIPTC] = {TiffField::undefined, iptc};
    TiffWriter writer(file, reader.big_endian());
    writer.set_first(writer.append(page));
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
    // libvips would divide by alpha without rounding, and floats by the wrong scale.
    const bool premultiplied = page.number(TIFFTAG_EXTRASAMPLES) == EXTRASAMPLE_ASSOCALPHA;
    if (premultiplied) overwrite(reader, page.fields.at(TIFFTAG_EXTRASAMPLES), EXTRASAMPLE_UNASSALPHA, reading.file);
    // It joins planes rightly only where it has no samples to convert, as for RGB.
    if (is_planar_gray_with_alpha(page)) {
        overwrite(reader, page.fields.at(TIFFTAG_PHOTOMETRIC), PHOTOMETRIC_RGB, reading.file);
    }
    reading.orientation = static_cast<int>(page.number(TIFFTAG_ORIENTATION, 1));

    VipsPicture image = open_with_vips("tiffload_source", reading);
    read_vips_metadata(image, reading);
    Metadata& metadata = reading.picture.metadata;
    metadata.exif = exif_of_tiff(reading.bytes());
    metadata.iptc = iptc_of_tiff(page, reading.bytes());
    if (page.has(TIFFTAG_XRESOLUTION) && page.number(TIFFTAG_RESOLUTIONUNIT) != RESUNIT_NONE) {
        metadata.x_dpi = dpi_of_pixels_a_metre(image->Xres * 1000);
        metadata.y_dpi = dpi_of_pixels_a_metre(image->Yres * 1000);
    }
    read_vips_pixels(std::move(image), reading, premultiplied);
    if (reading.wants_pixels && page.number(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE &&
        page.number(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) {
        invert_floats(reading.picture.image.view());
    }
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
    if (!writing.metadata.iptc.isEmpty()) add_iptc_to_tiff(tiff, writing.metadata.iptc);
    if (!writing.metadata.exif.isEmpty()) add_exif_to_tiff(tiff, writing.metadata.exif);
    write_all(file, tiff);
}

}  // namespace warpshop
