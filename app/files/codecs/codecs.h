#pragma once

#include "app/files/codecs/reading.h"
#include "app/files/codecs/row_exporter.h"
#include "app/files/save.h"

class QIODevice;

namespace warpshop {

/// Each throws Error with the cause alone; the caller names the file.
void read_png(Reading& reading);
void read_jpeg(Reading& reading);
void read_tiff(Reading& reading);
void read_webp(Reading& reading);
void read_bmp(Reading& reading);
void read_pnm(Reading& reading);
void read_gif(Reading& reading);

/// Rows and metadata that the format is known to hold.
struct Writing {
    const RowExporter& rows;
    const Metadata& metadata;
    const SaveOptions& options;
};

/// Bytes of samples. More are saved as BigTIFF, which is given no EXIF or IPTC.
inline constexpr size_t largest_classic_tiff = 4'000'000'000;

void write_png(const Writing& writing, QIODevice& file);
void write_jpeg(const Writing& writing, QIODevice& file);
void write_tiff(const Writing& writing, QIODevice& file);
void write_webp(const Writing& writing, QIODevice& file);
void write_bmp(const Writing& writing, QIODevice& file);
void write_pnm(const Writing& writing, QIODevice& file);

}  // namespace warpshop
