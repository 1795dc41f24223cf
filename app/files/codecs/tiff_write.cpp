#include <QBuffer>
#include <QtEndian>

#include <limits>
#include <span>
#include "app/files/atomic_file.h"
#include "app/files/codecs/bands.h"
#include "app/files/codecs/libtiff.h"
#include "app/files/codecs/tiff.h"
#include "app/files/metadata/exif.h"
#include "gpu/core/pixel.h"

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

/// Each sample less the one to its left, as PREDICTOR_HORIZONTAL says.
template <class T>
void subtract_left(T* row, size_t samples, size_t channels) {
    for (size_t index = samples - 1; index >= channels; --index) row[index] -= row[index - channels];
}

/// libtiff would compress one strip after another, so it is handed them ready.
template <class T>
QByteArray encode_strip(const Writing& writing, int top, int count, bool is_big_endian) {
    const RowExporter& rows = writing.rows;
    const size_t samples = rows.row_bytes() / sizeof(T);
    QByteArray strip(static_cast<qsizetype>(count * rows.row_bytes()), Qt::Uninitialized);
    for (int y = 0; y < count; ++y) {
        T* const row = reinterpret_cast<T*>(strip.data()) + y * samples;
        rows.copy(top + y, row);
        if constexpr (std::is_integral_v<T>) {
            // Samples held from the lowest up differ from signed ones in their top bit.
            if (writing.metadata.origin.signed_samples) {
                for (T& sample : std::span(row, samples)) sample ^= std::numeric_limits<T>::max() / 2 + 1;
            }
            subtract_left(row, samples, rows.layout().channels);
        }
        if (is_big_endian) qToBigEndian<T>(row, static_cast<qsizetype>(samples), row);
    }
    return deflated(strip);
}

void write_strips(const TiffFile& tiff, const Writing& writing) {
    tiff.set(TIFFTAG_ROWSPERSTRIP, rows_a_band(writing.rows));
    const bool is_big_endian = TIFFIsBigEndian(tiff.get()) != 0;
    visit_depth(writing.rows.layout().depth, [&]<class T>(T) {
        uint32_t index = 0;
        for (QByteArray& band : encode_bands(writing.rows, [&](int top, int count) {
                 return encode_strip<T>(writing, top, count, is_big_endian);
             })) {
            QByteArray strip = std::exchange(band, {});
            tiff.check(TIFFWriteRawStrip(tiff.get(), index++, strip.data(), strip.size()) >= 0);
        }
    });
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
    QByteArray bytes = std::exchange(encoded.buffer(), {});
    if (exif) bytes = tiff_with_exif(std::move(bytes), *exif);
    write_all(file, bytes);
}

}  // namespace warpshop
