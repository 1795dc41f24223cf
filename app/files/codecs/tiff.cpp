// libtiff tells what a file holds, and libvips decodes it.

#include "app/files/codecs/libvips.h"

#include <QBuffer>
#include <QFile>
#include <bit>

#include "app/files/codecs/libtiff.h"
#include "app/files/codecs/tiff.h"
#include "app/files/file_error.h"
#include "app/files/metadata/description.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"

namespace warpshop {

namespace {

/// How the first page is stored.
struct TiffPage {
    explicit TiffPage(const TiffFile& tiff)
        : bits(tiff.value(TIFFTAG_BITSPERSAMPLE, uint16_t{1})),
          samples(tiff.value(TIFFTAG_SAMPLESPERPIXEL, uint16_t{1})),
          photometric(tiff.value(TIFFTAG_PHOTOMETRIC, uint16_t{PHOTOMETRIC_MINISBLACK})),
          sample_format(tiff.value(TIFFTAG_SAMPLEFORMAT)),
          compression(tiff.value(TIFFTAG_COMPRESSION, uint16_t{COMPRESSION_NONE})),
          planar(tiff.value(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && samples > 1),
          tiled(TIFFIsTiled(tiff.get()) != 0) {
        uint16_t count = 0;
        const uint16_t* kinds = nullptr;
        if (TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1) extras.assign(kinds, kinds + count);
    }

    bool is_planar_gray_with_extra() const { return planar && samples == 2 && photometric == PHOTOMETRIC_MINISBLACK; }

    int bits;
    int samples;
    int photometric;
    int sample_format;
    int compression;
    bool planar;
    bool tiled;
    std::vector<uint16_t> extras;
};

/// The first page's tags that libtiff has no member for, each with its text if it is one.
std::map<uint16_t, QByteArray> further_tags(const TiffFile& tiff) {
    std::map<uint16_t, QByteArray> tags;
    for (int index = 0; index < TIFFGetTagListCount(tiff.get()); ++index) {
        const uint32_t tag = TIFFGetTagListEntry(tiff.get(), index);
        const TIFFField* field = TIFFFieldWithTag(tiff.get(), tag);
        const bool is_text =
            field != nullptr && TIFFFieldDataType(field) == TIFF_ASCII && TIFFFieldPassCount(field) == 0;
        tags[tag] = is_text ? QByteArray(tiff.value<const char*>(tag)) : QByteArray();
    }
    return tags;
}

void note_directory(const TiffFile& tiff, TiffContents& contents) {
    constexpr int linear_raw = 34892;
    const int photometric = tiff.value(TIFFTAG_PHOTOMETRIC, uint16_t{UINT16_MAX});
    const auto tags = further_tags(tiff);
    if (photometric == PHOTOMETRIC_CFA || photometric == linear_raw || tags.contains(TIFFTAG_CFAPATTERN) ||
        tags.contains(TIFFTAG_DNGVERSION)) {
        contents.names_a_sensor = true;
    } else if (photometric <= PHOTOMETRIC_ITULAB) {
        contents.ordinary_pictures += QSize(tiff.value<int>(TIFFTAG_IMAGEWIDTH), tiff.value<int>(TIFFTAG_IMAGELENGTH));
    }
}

void refuse_undecodable(const TiffPage& page) {
    const std::string depth = std::to_string(page.bits) + "-bit";
    const int photometric = page.photometric;
    if (page.sample_format == SAMPLEFORMAT_IEEEFP && page.bits < 32) {
        throw Unsupported(page.bits == 16 ? "half-float (16-bit floating-point) TIFF" : depth + " floating-point TIFF");
    }
    if (!std::has_single_bit<unsigned>(page.bits) || page.bits > 32) throw Unsupported(depth + " TIFF");
    if (page.bits < 8 && page.samples > 1 && photometric != PHOTOMETRIC_PALETTE)
        throw Unsupported(depth + " multi-channel TIFF");
    if (page.planar && page.tiled) throw Unsupported("tiled planar TIFF");
    if (page.planar && photometric != PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_SEPARATED &&
        photometric != PHOTOMETRIC_YCBCR && !page.is_planar_gray_with_extra()) {
        throw Unsupported("planar Lab, palette or multi-channel gray TIFF");
    }
    if (photometric == PHOTOMETRIC_CIELAB && page.samples > 3) throw Unsupported("transparent Lab TIFF");
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV) throw Unsupported("LogLuv TIFF");
    if (photometric == PHOTOMETRIC_ICCLAB || photometric == PHOTOMETRIC_ITULAB)
        throw Unsupported("ICC or ITU Lab TIFF");
    if (photometric == PHOTOMETRIC_YCBCR && page.compression != COMPRESSION_JPEG) {
        throw Error("YCbCr TIFF files are supported only with JPEG compression");
    }
    if (TIFFIsCODECConfigured(page.compression) == 0)
        throw Unsupported("compression " + std::to_string(page.compression) + " TIFF");
}

void check_complete(const TiffFile& tiff, const TiffPage& page, uint64_t file_size) {
    const uint32_t pieces = page.tiled ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
    for (uint32_t index = 0; index < pieces; ++index) {
        if (TIFFGetStrileOffset(tiff.get(), index) + TIFFGetStrileByteCount(tiff.get(), index) > file_size)
            throw CutOff();
    }
}

/// Thumbnails and the levels of a pyramid are no pages. Leaves the first page.
bool has_further_pages(const TiffFile& tiff) {
    while (TIFFLastDirectory(tiff.get()) == 0) {
        if (TIFFReadDirectory(tiff.get()) == 0 ||
            (tiff.value<uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0)
            return true;
    }
    return false;
}

void read_tiff_metadata(const TiffFile& tiff, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    if (TIFFIsBigTIFF(tiff.get()) != 0) {
        read_exif(further_tags(tiff), metadata);
    } else {
        read_exif(reading.file, metadata);
    }
    uint32_t size = 0;
    const char* iptc = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_RICHTIFFIPTC, &size, &iptc) == 1) metadata.iptc = QByteArray(iptc, size);
    // Many programs declare it as 32-bit numbers, of which libtiff would take one byte each.
    if (const QByteArray stored = metadata.exif ? tiff_iptc(*metadata.exif) : QByteArray(); !stored.isEmpty())
        metadata.iptc = stored;

    if (metadata.iptc.isEmpty() && further_tags(tiff).contains(TIFFTAG_PHOTOSHOP))
        metadata.iptc = iptc_of_file(reading.file).value_or(QByteArray());

    const double x = tiff.value<float>(TIFFTAG_XRESOLUTION);
    const double y = tiff.value<float>(TIFFTAG_YRESOLUTION, static_cast<float>(x));
    const int unit = tiff.value(TIFFTAG_RESOLUTIONUNIT, uint16_t{RESUNIT_INCH});
    const QByteArray description = tiff.value<const char*>(TIFFTAG_IMAGEDESCRIPTION);
    if (unit != RESUNIT_NONE) {
        const double metres = unit == RESUNIT_CENTIMETER ? 0.01 : 0.0254;
        metadata.resolution = {dpi_of_pixels_a_metre(x / metres), dpi_of_pixels_a_metre(y / metres)};
    } else if (x != y || (is_imagej_description(description) && description.contains("\nunit="))) {
        metadata.resolution = {x, y, true};
    }
    reading.orientation = tiff.value(TIFFTAG_ORIENTATION, uint16_t{1});
    if (describes_a_stack(description) || has_further_pages(tiff)) reading.omit_further_pages();
}

/// A first extra sample is alpha where the file says so, and where it has no tag to say anything, as OpenCV's has not.
ExtraSample first_extra_sample(const TiffPage& page, const Metadata& metadata, bool is_big) {
    if (page.extras.empty() || page.extras[0] == EXTRASAMPLE_UNASSALPHA) return ExtraSample::alpha;
    if (page.extras[0] == EXTRASAMPLE_ASSOCALPHA) return ExtraSample::premultiplied_alpha;
    const bool is_unstated = !is_big && metadata.exif && !has_tiff_tag(*metadata.exif, TIFFTAG_EXTRASAMPLES);
    return is_unstated && page.extras.size() == 1 ? ExtraSample::alpha : ExtraSample::other;
}

/// libvips would divide by alpha without rounding, and floats by the wrong scale. And it joins planes rightly only
/// where it has no samples to convert, as for RGB. So it is given a copy that hides both from it.
void relabel_for_vips(const TiffPage& page, QByteArray& bytes) {
    std::vector<uint16_t> extras = page.extras;
    std::ranges::replace(extras, EXTRASAMPLE_ASSOCALPHA, EXTRASAMPLE_UNASSALPHA);
    if (extras == page.extras && !page.is_planar_gray_with_extra()) return;
    QBuffer buffer(&bytes);
    buffer.open(QIODevice::ReadWrite);
    const TiffFile tiff(buffer, "r+");
    if (!extras.empty()) tiff.set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    if (page.is_planar_gray_with_extra()) tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    tiff.check(TIFFRewriteDirectory(tiff.get()) == 1);
}

/// libvips turns only unsigned integers the right way round.
void invert_floats(const ImageView& pixels) {
    const size_t channels = pixels.info.channels();
    float* samples = pixels.row<float>(0);
    for (size_t index = 0; index < pixels.info.pixels() * channels; ++index) {
        if (index % channels != 3) samples[index] = 1 - samples[index];
    }
}

std::pair<TiffPage, ExtraSample> survey_tiff(QIODevice& device, Reading& reading) {
    const TiffFile tiff(device, "rc");
    reading.check_size(tiff.value<uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.value<uint32_t>(TIFFTAG_IMAGELENGTH));
    const TiffPage page(tiff);
    refuse_undecodable(page);
    if (reading.file.size() < device.size()) throw CutOff();
    check_complete(tiff, page, device.size());
    read_tiff_metadata(tiff, reading);
    return {page, first_extra_sample(page, reading.picture.metadata, TIFFIsBigTIFF(tiff.get()) != 0)};
}

void read_tiff(Reading& reading) {
    QBuffer buffer;
    buffer.setData(reading.file);
    buffer.open(QIODevice::ReadOnly);
    // The directory may lie anywhere, also beyond what has been read so far.
    QIODevice& device = reading.device != nullptr ? *reading.device : buffer;
    const auto [page, extra] = survey_tiff(device, reading);
    // The bytes are changed next, which would copy them if they were still shared.
    buffer.close();
    buffer.setData(QByteArray());
    relabel_for_vips(page, reading.file);
    VipsPicture image = open_with_vips("tiffload_source", reading);
    read_vips_blocks(image, reading);
    read_vips_pixels(std::move(image), reading, extra);
    if (reading.wants_pixels && page.photometric == PHOTOMETRIC_MINISWHITE &&
        page.sample_format == SAMPLEFORMAT_IEEEFP) {
        invert_floats(reading.picture.image.view());
    }
}

bool is_tiff(QByteArrayView head) {
    using namespace std::string_view_literals;
    return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                               [&](std::string_view start) { return head.startsWith(QByteArrayView(start)); });
}

}  // namespace

TiffContents tiff_contents(const QString& path) {
    // As many as LibRaw looks at.
    constexpr int most_directories = 10;
    TiffContents contents;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) return contents;
    try {
        const TiffFile tiff(file, "rc");
        uint16_t count = 0;
        const uint64_t* offsets = nullptr;
        TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets);
        const std::vector inner(offsets, offsets + std::min<int>(count, most_directories));
        note_directory(tiff, contents);
        for (int page = 1; page < most_directories && TIFFReadDirectory(tiff.get()) == 1; ++page)
            note_directory(tiff, contents);
        for (const uint64_t offset : inner) {
            if (TIFFSetSubDirectory(tiff.get(), offset) == 1) note_directory(tiff, contents);
        }
    } catch (const Damaged&) {
        // Sony's first directory has no size.
    }
    return contents;
}

extern const FileFormat tiff_format{.name = "TIFF",
                                    .saved_as = "tif tiff",
                                    .sniff = is_tiff,
                                    .read = read_tiff,
                                    .write = write_tiff,
                                    .capacity = {.deepest = Depth::f32,
                                                 .exif = any_size,
                                                 .xmp = any_size,
                                                 .iptc = any_size,
                                                 .tiff_fields = true,
                                                 // Exiv2 counts a file's bytes in 31 bits.
                                                 .samples_beside_exif = 2'000'000'000}};

}  // namespace warpshop
