// libvips misreads PNM files with an odd maxval or two lines of comment, so this format is read here.

#include <QtEndian>
#include <vector>

#include "app/files/atomic_file.h"
#include "app/files/codecs/reading.h"
#include "app/files/codecs/writing.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

class PnmScanner {
public:
    explicit PnmScanner(QByteArrayView bytes) : next_(bytes.begin()), end_(bytes.end()) {}

    uint64_t remaining() const { return end_ - next_; }

    uint32_t byte() {
        if (next_ == end_) throw CutOff();
        return static_cast<uchar>(*next_++);
    }

    uint32_t digit() {
        skip_blanks();
        const uint32_t value = byte() - '0';
        if (value > 9) throw Damaged("a number was expected");
        return value;
    }

    uint32_t number() {
        uint64_t value = digit();
        while (next_ != end_ && *next_ >= '0' && *next_ <= '9') {
            value = value * 10 + (*next_++ - '0');
            if (value > UINT32_MAX) throw Damaged("a number is too large");
        }
        return static_cast<uint32_t>(value);
    }

    /// One blank ends the header. CR LF counts as one where the file's size shows that it was meant so.
    void begin_raw_samples(uint64_t size) {
        skip_comment();
        const uint32_t blank = byte();
        if (!is_blank(static_cast<char>(blank))) throw Damaged("the header does not end with a blank");
        if (blank == '\r' && remaining() > size && *next_ == '\n') ++next_;
    }

    bool has_picture_after(uint64_t bytes) const {
        PnmScanner rest({next_ + bytes, end_});
        rest.skip_blanks();
        return rest.remaining() > 2 && rest.next_[0] == 'P' && rest.next_[1] >= '1' && rest.next_[1] <= '6';
    }

private:
    static bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

    void skip_comment() {
        if (next_ == end_ || *next_ != '#') return;
        while (next_ != end_ && *next_ != '\n' && *next_ != '\r') ++next_;
    }

    void skip_blanks() {
        for (skip_comment(); next_ != end_ && is_blank(*next_); skip_comment()) ++next_;
    }

    const char* next_;
    const char* end_;
};

struct PnmHeader {
    explicit PnmHeader(PnmScanner& scanner) {
        const uint32_t letter = scanner.byte();
        const uint32_t kind = scanner.byte() - '1';
        if (letter != 'P' || kind > 5) throw Damaged("it has no signature");
        plain = kind < 3;
        bitmap = kind % 3 == 0;
        colors = kind % 3 == 2 ? 3 : 1;
        width = scanner.number();
        height = scanner.number();
        maxval = bitmap ? 1 : scanner.number();
        if (maxval == 0 || maxval > UINT16_MAX) throw Damaged("maxval must be from 1 to 65535");
    }

    Depth depth() const { return maxval > UINT8_MAX ? Depth::u16 : Depth::u8; }
    /// Exact for raw samples.
    uint64_t least_size() const {
        if (plain) return width * height * colors;
        return (bitmap ? divide_up(width, 8) : width * colors * (depth() == Depth::u16 ? 2 : 1)) * height;
    }

    bool plain;
    bool bitmap;
    int colors;
    uint64_t width;
    uint64_t height;
    uint32_t maxval;
};

/// `next_sample` is given the column.
template <class T, class NextSample>
void read_samples(const PnmHeader& header, Reading& reading, NextSample next_sample) {
    constexpr auto white = static_cast<uint64_t>(full_scale<T>);
    std::vector<T> levels(header.maxval + 1);
    for (uint64_t sample = 0; sample < levels.size(); ++sample) {
        const uint64_t level = (2 * sample * white + header.maxval) / (uint64_t{2} * header.maxval);
        levels[sample] = static_cast<T>(header.bitmap ? white - level : level);
    }
    const ImageView pixels = reading.picture.image.view();
    for (int y = 0; y < pixels.info.height; ++y) {
        reading.check_stop();
        T* to = pixels.row<T>(y);
        for (int x = 0; x < pixels.info.width; ++x) {
            for (int color = 0; color < header.colors; ++color) {
                const uint32_t sample = next_sample(x);
                if (sample > header.maxval) throw Damaged("a sample is above maxval");
                *to++ = levels[sample];
            }
            if (header.colors == 3) *to++ = white;
        }
    }
}

void read_raster(const PnmHeader& header, PnmScanner& scanner, Reading& reading) {
    if (header.depth() == Depth::u16) {
        return read_samples<uint16_t>(header, reading, [&](int) {
            if (header.plain) return scanner.number();
            const uint32_t high = scanner.byte();
            return high << 8U | scanner.byte();
        });
    }
    uint32_t bits = 0;
    read_samples<uint8_t>(header, reading, [&](int x) {
        if (header.plain) return header.bitmap ? scanner.digit() : scanner.number();
        if (!header.bitmap) return scanner.byte();
        if (x % 8 == 0) bits = scanner.byte();
        return bits >> (7 - x % 8) & 1U;
    });
}

void read_pnm(Reading& reading) {
    PnmScanner scanner(reading.file);
    const PnmHeader header(scanner);
    reading.check_size(header.width, header.height);
    if (!header.plain) scanner.begin_raw_samples(header.least_size());
    if (scanner.remaining() < header.least_size()) throw CutOff();
    if (!header.plain && scanner.has_picture_after(header.least_size())) reading.omit_further_pages();
    const PixelFormat format = header.colors == 1 ? gray_format(header.depth()) : rgba_format(header.depth());
    if (!reading.begin({static_cast<int>(header.width), static_cast<int>(header.height), format})) return;
    read_raster(header, scanner, reading);
    if (header.plain && scanner.has_picture_after(0)) reading.omit_further_pages();
}

void write_pnm(const Writing& writing, QIODevice& file) {
    const RowExporter& rows = writing.rows;
    const bool wide = rows.layout().depth == Depth::u16;
    write_all(file, (rows.layout().channels == 1 ? "P5\n" : "P6\n") + QByteArray::number(rows.width()) + ' ' +
                        QByteArray::number(rows.height()) + (wide ? "\n65535\n" : "\n255\n"));
    QByteArray row(static_cast<qsizetype>(rows.row_bytes()), 0);
    for (int y = 0; y < rows.height(); ++y) {
        rows.copy(y, row.data());
        if (wide) qToBigEndian<quint16>(row.constData(), row.size() / 2, row.data());
        write_all(file, row);
    }
}

bool is_pnm(QByteArrayView head) { return head.size() > 1 && head[0] == 'P' && head[1] >= '1' && head[1] <= '6'; }

}  // namespace

extern const FileFormat pnm_format{
    .name = "PNM",
    .saved_as = "pnm ppm pgm",
    .only_opened_as = "pbm",
    .sniff = is_pnm,
    .read = read_pnm,
    .write = write_pnm,
    .capacity = {
        .deepest = Depth::u16, .alpha = false, .gray_extension = "pgm", .color_extension = "ppm", .profile = 0}};

}  // namespace warpshop
