#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <tbb/info.h>

#include <QtEndian>
#include <cstring>
#include <mutex>
#include <ranges>

#include "app/files/codecs/exr.h"
#include "app/files/codecs/light.h"
#include "app/files/file_error.h"
#include "gpu/core/pixel.h"

namespace warpshop {
namespace {

class ExrBytes final : public Imf::IStream {
public:
    explicit ExrBytes(QByteArrayView bytes) : Imf::IStream("file"), bytes_(bytes) {}

    bool read(char* to, int count) override {
        if (count < 0 || place_ > size() || static_cast<uint64_t>(count) > size() - place_)
            throw Iex::InputExc("it ends too early");
        std::memcpy(to, bytes_.data() + place_, count);
        place_ += count;
        return place_ < size();
    }
    uint64_t tellg() override { return place_; }
    void seekg(uint64_t place) override { place_ = place; }

private:
    uint64_t size() const { return bytes_.size(); }

    QByteArrayView bytes_;
    uint64_t place_ = 0;
};

/// The channels that make the picture: three colours or one, then perhaps alpha.
struct ExrChannels {
    std::vector<std::string> names;
    /// Luminance with subsampled chroma, which only the library's RGBA interface rebuilds.
    bool has_chroma = false;

    bool has_alpha() const { return names.size() % 2 == 0; }
};

/// The lowest is the finished picture. A renderer calls each layer's Combined, and its compositor's Composite.
int rank_of_layer(const std::string& name) {
    return name.empty() ? 0 : name.starts_with("Composite") ? 1 : name.find("Combined") != std::string::npos ? 2 : 3;
}

int choose_part(const Imf::MultiPartInputFile& file) {
    const auto rank = [&](int part) {
        const Imf::Header& header = file.header(part);
        // The first part is the usual one, unless another is known to be better.
        return std::min(header.hasName() ? rank_of_layer(header.name()) : 3, part == 0 ? 2 : 3);
    };
    return std::ranges::min(std::views::iota(0, file.parts()), {}, rank);
}

ExrChannels choose_channels(const Imf::ChannelList& list) {
    std::set<std::string> layers;
    list.layers(layers);
    std::vector<std::string> prefixes{""};
    for (const std::string& layer : layers) prefixes.push_back(layer + '.');
    std::ranges::stable_sort(prefixes, {}, rank_of_layer);
    for (const std::string& prefix : prefixes) {
        const auto has = [&](const char* name) { return list.findChannel(prefix + name) != nullptr; };
        ExrChannels chosen{{}, prefix.empty() && has("Y") && has("RY")};
        if (chosen.has_chroma || has("R") || has("G") || has("B")) {
            chosen.names = {prefix + "R", prefix + "G", prefix + "B"};
        } else if (has("Y") && !has("X")) {
            chosen.names = {prefix + "Y"};
        } else {
            continue;
        }
        if (has("A")) chosen.names.push_back(prefix + "A");
        return chosen;
    }
    if (list.begin() == list.end()) throw Damaged("it has no channels");
    return {{list.begin().name()}};
}

void read_exr_attributes(const Imf::Header& header, const ExrChannels& channels, Reading& reading) {
    Metadata& metadata = reading.picture.metadata;
    const Imf::Chromaticities stated =
        Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
    const auto point = [](const Imath::V2f& xy) { return cmsCIExyY{xy.x, xy.y, 1}; };
    state_linear_light({point(stated.white), {point(stated.red), point(stated.green), point(stated.blue)}}, metadata);
    if (header.pixelAspectRatio() != 1) metadata.resolution = {1, header.pixelAspectRatio(), true};

    static const QStringList storage{
        "channels",      "chromaticities",      "chunkCount",        "compression", "dataWindow",
        "displayWindow", "dwaCompressionLevel", "lineOrder",         "name",        "pixelAspectRatio",
        "preview",       "screenWindowCenter",  "screenWindowWidth", "tiles",       "type",
        "version"};
    QStringList lost;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (storage.contains(entry.name())) continue;
        const auto* text = header.findTypedAttribute<Imf::StringAttribute>(entry.name());
        if (text != nullptr) metadata.texts += {entry.name(), QString::fromStdString(text->value())};
        if (text == nullptr) lost << entry.name();
    }
    if (!lost.isEmpty())
        reading.omit(Omission::Kind::tags,
                     FileText::tr("These tags of the original are not kept: %1.").arg(lost.join(", ").left(200)));

    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        const bool is_chroma = channels.has_chroma && QStringList{"Y", "RY", "BY"}.contains(channel.name());
        if (is_chroma || std::ranges::count(channels.names, channel.name()) > 0) continue;
        reading.omit(Omission::Kind::content, FileText::tr("The original has further channels, which are not kept."));
    }
    if (!header.displayWindow().intersects(header.dataWindow().min) ||
        !header.displayWindow().intersects(header.dataWindow().max)) {
        reading.omit(Omission::Kind::content,
                     FileText::tr("The original's pixels outside its display window are not kept."));
    }
}

/// Gives rows of the data window as premultiplied RGBA floats; gray is in the first of the four.
class ExrRows {
public:
    ExrRows(Imf::MultiPartInputFile& file, int part, ExrChannels channels, QByteArrayView bytes)
        : channels_(std::move(channels)),
          data_(file.header(part).dataWindow()),
          width_(data_.size().x + 1),
          own_bytes_(bytes) {
        if (channels_.has_chroma) {
            with_chroma_.emplace(own_bytes_);
        } else {
            part_.emplace(file, part);
        }
    }

    const std::vector<Pixel<float, 4>>& read(int first, int last) {
        const Imath::Box2i band({data_.min.x, first}, {data_.max.x, last});
        rows_.resize(width_ * (last - first + 1));
        if (with_chroma_) read_with_chroma(*with_chroma_, band);
        if (part_) read_channels(*part_, band);
        return rows_;
    }

private:
    void read_channels(Imf::InputPart& part, const Imath::Box2i& band) {
        Imf::FrameBuffer buffer;
        for (size_t index = 0; index < channels_.names.size(); ++index) {
            const bool is_alpha = channels_.has_alpha() && index + 1 == channels_.names.size();
            buffer.insert(channels_.names[index], Imf::Slice::Make(Imf::FLOAT, &rows_[0].c[is_alpha ? 3 : index], band,
                                                                   sizeof rows_[0], sizeof rows_[0] * width_));
        }
        part.setFrameBuffer(buffer);
        part.readPixels(band.min.y, band.max.y);
    }

    void read_with_chroma(Imf::RgbaInputFile& file, const Imath::Box2i& band) {
        std::vector<Imf::Rgba> halves(rows_.size());
        file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), band), 1, width_);
        file.readPixels(band.min.y, band.max.y);
        std::ranges::transform(halves, rows_.begin(), [](const Imf::Rgba& half) {
            return Pixel<float, 4>{{half.r, half.g, half.b, half.a}};
        });
    }

    ExrChannels channels_;
    Imath::Box2i data_;
    size_t width_;
    ExrBytes own_bytes_;
    std::optional<Imf::InputPart> part_;
    std::optional<Imf::RgbaInputFile> with_chroma_;
    std::vector<Pixel<float, 4>> rows_;
};

void store_exr_pixel(Pixel<float, 4> pixel, bool is_gray, const ImageView& picture, int x, int y) {
    if (picture.info.is_gray()) {
        picture.row<float>(y)[x] = pixel.c[0];
        return;
    }
    if (is_gray) pixel.c[2] = pixel.c[1] = pixel.c[0];
    if (!picture.info.has_alpha) pixel.c[3] = 1;
    // Under an alpha too small to see, light that covers nothing is weighted as any other by the filters.
    constexpr float glow_alpha = least_alpha / 64;
    if (pixel.c[3] == 0 && (pixel.c[0] != 0 || pixel.c[1] != 0 || pixel.c[2] != 0)) pixel.c[3] = glow_alpha;
    for (int color = 0; color < 3 && pixel.c[3] != 0; ++color) pixel.c[color] /= pixel.c[3];
    picture.row<Pixel<float, 4>>(y)[x] = pixel;
}

/// The picture is the display window. Where the data window leaves that empty, it is black or transparent.
void read_exr_pixels(Imf::MultiPartInputFile& file, int part, const ExrChannels& channels, Reading& reading) {
    const ImageView picture = reading.picture.image.view();
    const Imath::Box2i shown = file.header(part).displayWindow();
    const Imath::Box2i data = file.header(part).dataWindow();
    const bool is_gray = channels.names.size() < 3;
    for (int y = 0; shown != data && y < picture.info.height; ++y) {
        for (int x = 0; x < picture.info.width; ++x) store_exr_pixel({}, is_gray, picture, x, y);
    }
    ExrRows reader(file, part, channels, reading.file);
    const int bottom = std::min(data.max.y, shown.max.y);
    for (int top = std::max(data.min.y, shown.min.y); top <= bottom; top += exr_band_rows) {
        reading.check_stop();
        const int last = std::min(top + exr_band_rows - 1, bottom);
        const std::vector<Pixel<float, 4>>& rows = reader.read(top, last);
        for (int y = top; y <= last; ++y) {
            const Pixel<float, 4>* row = &rows[size_t{1} * (y - top) * (data.size().x + 1)];
            for (int x = std::max(data.min.x, shown.min.x); x <= std::min(data.max.x, shown.max.x); ++x) {
                store_exr_pixel(row[x - data.min.x], is_gray, picture, x - shown.min.x, y - shown.min.y);
            }
        }
    }
}

void check_window(const Imath::Box2i& window, const Reading& reading) {
    const auto length = [](int64_t first, int64_t last) {
        return static_cast<uint64_t>(std::max<int64_t>(last - first + 1, 0));
    };
    reading.check_size(length(window.min.x, window.max.x), length(window.min.y, window.max.y));
}

/// Opening the file allocates by these sizes.
void check_first_header(const Reading& reading) {
    ExrBytes bytes(reading.file);
    std::array<char, 8> start{};
    bytes.read(start.data(), start.size());
    int version = qFromLittleEndian<int32_t>(&start[4]);
    Imf::Header header;
    header.readFrom(bytes, version);
    check_window(header.displayWindow(), reading);
    check_window(header.dataWindow(), reading);
    if (header.hasType() && Imf::isDeepData(header.type())) throw Unsupported("deep OpenEXR");
}

void read_exr(Reading& reading) try {
    check_first_header(reading);
    reading.require_whole_file();
    use_exr_threads();
    ExrBytes bytes(reading.file);
    Imf::MultiPartInputFile file(bytes);
    const int part = choose_part(file);
    const Imf::Header& header = file.header(part);
    check_window(header.dataWindow(), reading);
    if (file.parts() > 1) reading.omit_further_pages();
    const ExrChannels channels = choose_channels(header.channels());
    read_exr_attributes(header, channels, reading);
    const Imath::V2i size = header.displayWindow().size() + Imath::V2i(1);
    const PixelFormat format = channels.names.size() == 1 ? PixelFormat::gray32f : PixelFormat::rgba32f;
    if (reading.begin({size.x, size.y, format, channels.has_alpha()})) read_exr_pixels(file, part, channels, reading);
} catch (const Iex::BaseExc& error) {
    throw Damaged(error.what());
}

bool is_exr(QByteArrayView head) { return head.startsWith("v/1\x01"); }

}  // namespace

void use_exr_threads() {
    static std::once_flag once;
    std::call_once(once, [] { Imf::setGlobalThreadCount(tbb::info::default_concurrency()); });
}

extern const FileFormat exr_format{
    .name = "OpenEXR",
    .saved_as = "exr",
    .sniff = is_exr,
    .read = read_exr,
    .write = write_exr,
    .capacity = {.deepest = Depth::f32, .only_linear = true, .texts = Capacity::Texts::any}};

}  // namespace warpshop
