#include <QBuffer>

#include "app/files/atomic_file.h"
#include "app/files/codecs/libtiff.h"
#include "app/files/codecs/tiff.h"
#include "app/files/metadata/exif.h"

namespace warpshop {
namespace {

void describe_samples(const TiffFile& tiff, const Writing& writing) {
    const RowLayout& layout = writing.rows.layout();
    const bool floats = layout.depth == Depth::f32;
    tiff.set(TIFFTAG_IMAGEWIDTH, writing.rows.width());
    tiff.set(TIFFTAG_IMAGELENGTH, writing.rows.height());
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, layout.channels);
    tiff.set(TIFFTAG_BITSPERSAMPLE, 8 << static_cast<int>(layout.depth));
    tiff.set(TIFFTAG_SAMPLEFORMAT, floats                                   ? SAMPLEFORMAT_IEEEFP
                                   : writing.metadata.origin.signed_samples ? SAMPLEFORMAT_INT
                                                                            : SAMPLEFORMAT_UINT);
    tiff.set(TIFFTAG_PHOTOMETRIC, layout.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tiff.set(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    constexpr uint16_t straight_alpha = EXTRASAMPLE_UNASSALPHA;
    if (layout.channels == 4) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &straight_alpha);
    tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    // ImageJ and tifffile do not know the predictor for floats.
    if (!floats) tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

void add_metadata(const TiffFile& tiff, const Metadata& metadata) {
    if (const Resolution& resolution = metadata.resolution; resolution.is_known()) {
        tiff.set(TIFFTAG_XRESOLUTION, resolution.x);
        tiff.set(TIFFTAG_YRESOLUTION, resolution.y);
        tiff.set(TIFFTAG_RESOLUTIONUNIT, resolution.lacks_unit ? RESUNIT_NONE : RESUNIT_INCH);
    }
    for (const auto& [tag, block] : {std::pair{TIFFTAG_ICCPROFILE, metadata.profile},
                                     {TIFFTAG_XMLPACKET, metadata.xmp},
                                     {TIFFTAG_RICHTIFFIPTC, metadata.iptc}}) {
        if (!block.isEmpty()) tiff.set(tag, static_cast<uint32_t>(block.size()), block.constData());
    }
}

void write_strips(const TiffFile& tiff, const Writing& writing) {
    const RowExporter& rows = writing.rows;
    // A stop is noticed between strips.
    constexpr size_t strip_bytes = size_t{1} << 20U;
    const int strip_rows = static_cast<int>(std::clamp<size_t>(strip_bytes / rows.row_bytes(), 1, rows.height()));
    tiff.set(TIFFTAG_ROWSPERSTRIP, strip_rows);
    std::vector<uint8_t> strip(strip_rows * rows.row_bytes());
    const size_t sample_bytes = rows.layout().pixel_bytes() / rows.layout().channels;
    for (int top = 0; top < rows.height(); top += strip_rows) {
        const int count = std::min(strip_rows, rows.height() - top);
        for (int row = 0; row < count; ++row) rows.copy(top + row, &strip[row * rows.row_bytes()]);
        // Samples held from the lowest up differ from signed ones in their top bit.
        if (writing.metadata.origin.signed_samples) {
            for (size_t top_byte = sample_bytes - 1; top_byte < strip.size(); top_byte += sample_bytes)
                strip[top_byte] ^= 0x80U;
        }
        tiff.check(TIFFWriteEncodedStrip(tiff.get(), top / strip_rows, strip.data(),
                                         static_cast<tmsize_t>(count * rows.row_bytes())) >= 0);
    }
}

}  // namespace

void write_tiff(const Writing& writing, QIODevice& file) {
    constexpr size_t largest_classic_tiff = 4'000'000'000;
    const std::shared_ptr<const Exif>& exif = writing.metadata.exif;
    QBuffer encoded;
    encoded.open(QIODevice::ReadWrite);
    {
        // Some EXIF fields are plain bytes in the order of the file that they came from.
        const bool is_big = writing.rows.row_bytes() * writing.rows.height() > largest_classic_tiff;
        const TiffFile tiff(encoded, is_big ? "w8" : exif && is_big_endian(*exif) ? "wb" : "wl");
        describe_samples(tiff, writing);
        add_metadata(tiff, writing.metadata);
        write_strips(tiff, writing);
        tiff.check(TIFFWriteDirectory(tiff.get()) == 1);
    }
    write_all(file, exif ? tiff_with_exif(std::move(encoded.buffer()), *exif) : encoded.buffer());
}

}  // namespace warpshop
