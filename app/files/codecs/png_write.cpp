// libpng compresses on one thread. Here each band of rows is a run of deflate blocks that ends on a whole byte, so the
// bands, one after another, are one stream.

#include <zlib.h>

#include <QtEndian>
#include <algorithm>

#include "app/files/atomic_file.h"
#include "app/files/codecs/bands.h"
#include "app/files/codecs/png_chunks.h"
#include "app/files/owned.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

QByteArray big_endian(quint32 number) {
    QByteArray bytes(4, 0);
    qToBigEndian(number, bytes.data());
    return bytes;
}

QByteArray png_header(const RowExporter& rows) {
    const RowLayout& layout = rows.layout();
    const char bits = layout.depth == Depth::u8 ? 8 : 16;
    const char color_type = layout.channels == 1 ? 0 : layout.channels == 3 ? 2 : 6;
    return "\x89PNG\r\n\x1a\n" + make_chunk("IHDR", big_endian(rows.width()) + big_endian(rows.height()) + bits +
                                                        color_type + QByteArray(3, 0));
}

/// Each row as its difference from the one above, after the number of that filter.
std::vector<Bytef> filtered_rows(const RowExporter& rows, int top, int count) {
    constexpr Bytef filter_up = 2;
    const size_t length = rows.row_bytes();
    std::vector<Bytef> filtered(count * (length + 1), filter_up);
    std::vector<Bytef> above(length);
    std::vector<Bytef> row(length);
    for (int y = std::max(top - 1, 0); y < top + count; ++y) {
        rows.copy(y, row.data());
        if (rows.layout().depth == Depth::u16)
            qToBigEndian<quint16>(row.data(), static_cast<qsizetype>(length / 2), row.data());
        if (y >= top) std::ranges::transform(row, above, &filtered[(y - top) * (length + 1) + 1], std::minus());
        std::swap(row, above);
    }
    return filtered;
}

QByteArray deflate_blocks(std::vector<Bytef>& bytes, bool is_last) {
    constexpr int no_header = -MAX_WBITS;
    constexpr int usual_memory = 8;
    constexpr uLong flush_marker = 16;
    z_stream stream{};
    if (deflateInit2(&stream, deflate_level, Z_DEFLATED, no_header, usual_memory, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    const Owned<z_stream, deflateEnd> ending(&stream);
    QByteArray blocks(static_cast<qsizetype>(deflateBound(&stream, bytes.size()) + flush_marker), Qt::Uninitialized);
    stream.next_in = bytes.data();
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<Bytef*>(blocks.data());
    stream.avail_out = blocks.size();
    const int status = deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
    if (status != (is_last ? Z_STREAM_END : Z_OK) || stream.avail_out == 0)
        throw Error("zlib could not compress the picture");
    return blocks.first(static_cast<qsizetype>(stream.total_out));
}

}  // namespace

void write_png(const Writing& writing, QIODevice& file) {
    const RowExporter& rows = writing.rows;
    std::vector<std::pair<uLong, size_t>> sums_and_sizes(rows.height() / rows_a_band(rows) + 1, {1, 0});
    const std::vector<QByteArray> bands = encode_bands(rows, [&](int top, int count) {
        std::vector<Bytef> filtered = filtered_rows(rows, top, count);
        sums_and_sizes[top / rows_a_band(rows)] = {adler32_z(1, filtered.data(), filtered.size()), filtered.size()};
        const QByteArray zlib_header = top == 0 ? "\x78\x5e" : "";
        return make_chunk("IDAT", zlib_header + deflate_blocks(filtered, top + count == rows.height()));
    });
    uLong checksum = 1;
    for (const auto& [sum, size] : sums_and_sizes)
        checksum = adler32_combine(checksum, sum, static_cast<z_off_t>(size));

    write_all(file, png_header(rows) + png_metadata_chunks(writing.metadata));
    for (const QByteArray& band : bands) write_all(file, band);
    write_all(file, make_chunk("IDAT", big_endian(checksum)) + make_chunk("IEND", {}));
}

}  // namespace warpshop
