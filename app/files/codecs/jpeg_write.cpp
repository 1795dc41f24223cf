// A restart marker resets everything that a JPEG encoder remembers. So stripes of the picture are encoded on all
// cores, each as a file of its own, and joined at such markers into the file that one encoder would have written.

#include <tbb/parallel_for.h>

#include <QtEndian>
#include <cmath>
#include <vector>

#include "app/files/atomic_file.h"
#include "app/files/codecs/libjpeg.h"
#include "app/files/metadata/exif.h"
#include "app/files/metadata/iptc.h"
#include "app/files/metadata/xmp.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

constexpr uchar frame_marker = 0xc0;
constexpr uchar scan_marker = 0xda;

struct Destination : jpeg_destination_mgr {
    Destination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr encoder) { grow(encoder); };
        empty_output_buffer = grow;
        term_destination = [](j_compress_ptr encoder) {
            auto& self = static_cast<Destination&>(*encoder->dest);
            self.bytes.chop(static_cast<qsizetype>(self.free_in_buffer));
            self.bytes.squeeze();
        };
    }

    static boolean grow(j_compress_ptr encoder) {
        auto& self = static_cast<Destination&>(*encoder->dest);
        const qsizetype used = self.bytes.size();
        self.bytes.resize(2 * used + 65536);
        self.next_output_byte = reinterpret_cast<JOCTET*>(self.bytes.data() + used);
        self.free_in_buffer = self.bytes.size() - used;
        return TRUE;
    }

    QByteArray bytes;
};

struct Stripes {
    explicit Stripes(const Writing& writing)
        : halves_chroma(jpeg_halves_chroma(writing.compression.quality) && writing.rows.layout().channels != 1) {
        constexpr int pixels_a_stripe = 1 << 19;
        const int block = halves_chroma ? 16 : 8;
        const int blocks_across = divide_up(writing.rows.width(), block);
        const int blocks_down = divide_up(pixels_a_stripe, blocks_across * block * block);
        height = blocks_down * block;
        count = divide_up(writing.rows.height(), height);
        restart_interval = count > 1 ? blocks_across * blocks_down : 0;
    }

    bool halves_chroma;
    int height;
    int count;
    int restart_interval;
};

void write_metadata(jpeg_compress_struct& encoder, const Metadata& metadata) {
    const auto write = [&](int marker, const QByteArray& segment) {
        jpeg_write_marker(&encoder, marker, reinterpret_cast<const JOCTET*>(segment.constData()), segment.size());
    };
    if (metadata.exif) write(exif_or_xmp_marker, exif_prefix.toByteArray() + exif_block(*metadata.exif));
    constexpr qsizetype xmp_room = 65400;
    const SplitXmp xmp = split_xmp(metadata.xmp, xmp_room);
    if (!xmp.main.isEmpty()) write(exif_or_xmp_marker, xmp_prefix.toByteArray() + xmp.main);
    for (qsizetype place = 0; place < xmp.rest.size(); place += xmp_room) {
        QByteArray numbers(8, 0);
        qToBigEndian<quint32>(xmp.rest.size(), numbers.data());
        qToBigEndian<quint32>(place, numbers.data() + 4);
        write(exif_or_xmp_marker,
              further_xmp_prefix.toByteArray() + xmp.md5_of_rest + numbers + xmp.rest.mid(place, xmp_room));
    }
    if (!metadata.profile.isEmpty()) {
        jpeg_write_icc_profile(&encoder, reinterpret_cast<const JOCTET*>(metadata.profile.constData()),
                               metadata.profile.size());
    }
    if (!metadata.iptc.isEmpty()) write(photoshop_marker, photoshop_segment(metadata.iptc));
    for (const NamedText& comment : metadata.texts) write(JPEG_COM, comment.text.toUtf8());
}

class Encoder {
public:
    Encoder(int width, int height, int channels, const Resolution& resolution) {
        codec.err = jpeg_std_error(&errors_);
        errors_.error_exit = [](j_common_ptr failed) { throw Error(jpeg_message(failed)); };
        jpeg_create_compress(&codec);
        codec.dest = &destination;
        codec.image_width = width;
        codec.image_height = height;
        codec.input_components = channels;
        codec.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&codec);
        if (resolution.is_known()) {
            codec.density_unit = 1;
            codec.X_density = static_cast<UINT16>(std::lround(resolution.x));
            codec.Y_density = static_cast<UINT16>(std::lround(resolution.y));
        }
    }

    Destination destination;
    jpeg_compress_struct codec{};

private:
    jpeg_error_mgr errors_{};
    Owned<jpeg_compress_struct, jpeg_destroy_compress> owner_{&codec};
};

QByteArray encode_stripe(const Writing& writing, const Stripes& stripes, int index) {
    const RowExporter& rows = writing.rows;
    const int top = index * stripes.height;
    const int bottom = std::min(top + stripes.height, rows.height());
    Encoder encoder(rows.width(), bottom - top, rows.layout().channels, writing.metadata.resolution);
    jpeg_compress_struct& codec = encoder.codec;
    jpeg_set_quality(&codec, writing.compression.quality, TRUE);
    codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = stripes.halves_chroma ? 2 : 1;
    codec.restart_interval = stripes.restart_interval;

    jpeg_start_compress(&codec, TRUE);
    if (index == 0) write_metadata(codec, writing.metadata);
    std::vector<JSAMPLE> samples(rows.row_bytes());
    for (int y = top; y < bottom; ++y) {
        JSAMPROW row = samples.data();
        rows.copy(y, row);
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    return std::move(encoder.destination.bytes);
}

qsizetype segment_end(QByteArrayView jpeg, qsizetype start) {
    return start + 2 + qFromBigEndian<quint16>(jpeg.constData() + start + 2);
}

qsizetype find_segment(const QByteArray& jpeg, uchar marker) {
    qsizetype start = 2;
    while (static_cast<uchar>(jpeg[start + 1]) != marker) start = segment_end(jpeg, start);
    return start;
}

}  // namespace

void write_encoded_jpeg(QByteArrayView encoded, const Metadata& metadata, QIODevice& file) {
    // Until its first row, libjpeg writes nothing that describes the pixels.
    Encoder head(1, 1, 3, metadata.resolution);
    jpeg_start_compress(&head.codec, TRUE);
    write_metadata(head.codec, metadata);
    head.destination.term_destination(&head.codec);
    write_all(file, head.destination.bytes);

    qsizetype start = 2;
    while (static_cast<uchar>(encoded[start + 1]) == JPEG_APP0) start = segment_end(encoded, start);
    write_all(file, encoded.sliced(start));
}

void write_jpeg(const Writing& writing, QIODevice& file) {
    const Stripes stripes(writing);
    std::vector<QByteArray> encoded(stripes.count);
    // Isolated, so that a thread that waits here does not start on another picture of a batch.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(0, stripes.count,
                          [&](int index) { encoded[index] = encode_stripe(writing, stripes, index); });
    });
    // TBB returns early, and silently, when a task that this one is part of has been cancelled.
    if (std::ranges::any_of(encoded, &QByteArray::isEmpty)) throw Cancelled();

    constexpr int height_in_frame = 5;
    qToBigEndian(static_cast<quint16>(writing.rows.height()),
                 encoded[0].data() + find_segment(encoded[0], frame_marker) + height_in_frame);
    for (int index = 0; index < stripes.count; ++index) {
        QByteArray& stripe = encoded[index];
        if (index + 1 < stripes.count) stripe.back() = static_cast<char>(JPEG_RST0 + index % 8);
        const qsizetype start = index == 0 ? 0 : segment_end(stripe, find_segment(stripe, scan_marker));
        write_all(file, QByteArrayView(stripe).sliced(start));
    }
}

}  // namespace warpshop
