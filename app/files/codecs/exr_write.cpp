#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include <QBuffer>
#include <span>

#include "app/files/atomic_file.h"
#include "app/files/codecs/exr.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

/// In memory, since the library finishes the file in a destructor, where a failed write would go unseen.
class ExrSink final : public Imf::OStream {
public:
    ExrSink() : Imf::OStream("file") { buffer_.open(QIODevice::WriteOnly); }

    void write(const char* from, int count) override { buffer_.write(from, count); }
    uint64_t tellp() override { return buffer_.pos(); }
    void seekp(uint64_t place) override { buffer_.seek(static_cast<qint64>(place)); }
    const QByteArray& bytes() const { return buffer_.data(); }

private:
    QBuffer buffer_;
};

/// Gives the rows as premultiplied linear light.
class LightRows {
public:
    explicit LightRows(const Writing& writing) : rows_(writing.rows), channels_(rows_.layout().channels) {
        const Metadata& metadata = writing.metadata;
        keeps_values_ = metadata.origin.chromaticities && is_linear(metadata.profile);
        if (keeps_values_) return;
        // Colours beyond Rec. 709 come out negative, which the format allows.
        const ColorModel model = channels_ == 1 ? ColorModel::gray : ColorModel::rgb;
        const cmsUInt32Number code = pixel_code(model, Depth::f32, channels_);
        to_linear_ = ColorTransform(open_profile(metadata.profile.isEmpty() ? srgb_profile(model) : metadata.profile),
                                    code, open_profile(linear_profile(model)), code);
        if (!to_linear_) throw Error("the picture's colour profile cannot be converted to linear light");
    }

    bool keeps_values() const { return keeps_values_; }

    void copy(int y, float* to) const {
        rows_.copy(y, to);
        if (to_linear_) to_linear_.convert(to, to, rows_.width());
        for (int x = 0; channels_ == 4 && x < rows_.width(); ++x, to += 4) {
            for (float& color : std::span(to, 3)) color = to[3] == 0 ? 0 : color * to[3];
            if (std::abs(to[3]) < least_alpha) to[3] = 0;
        }
    }

    /// Whether half floats hold every value, but for the rounding of dividing by alpha and multiplying again.
    bool fits_halves() const {
        std::vector<float> row(size_t{1} * channels_ * rows_.width());
        const auto fits = [](float value) {
            const float kept = half(value);
            return kept == value || std::isnan(value) || std::abs(kept - value) <= 2e-7F * std::abs(value);
        };
        for (int y = 0; y < rows_.height(); ++y) {
            copy(y, row.data());
            if (!std::ranges::all_of(row, fits)) return false;
        }
        return true;
    }

private:
    const RowExporter& rows_;
    int channels_;
    bool keeps_values_ = false;
    ColorTransform to_linear_;
};

Imf::Header exr_header(const Writing& writing, bool keeps_primaries) {
    Imf::Header header(writing.rows.width(), writing.rows.height());
    if (const auto& stated = writing.metadata.origin.chromaticities; keeps_primaries && stated) {
        const auto& xy = *stated;
        const Imf::Chromaticities primaries({xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]});
        if (primaries != Imf::Chromaticities()) Imf::addChromaticities(header, primaries);
    }
    for (const auto& [name, text] : writing.metadata.texts) {
        const std::string key = name.toStdString();
        const bool is_free = !key.empty() && key != "type" && header.find(key) == header.end();
        if (is_free) header.insert(key, Imf::StringAttribute(text.toStdString()));
    }
    return header;
}

template <class Sample>
void write_exr_rows(const Writing& writing, const LightRows& light, ExrSink& sink) {
    constexpr Imf::PixelType type = std::is_same_v<Sample, half> ? Imf::HALF : Imf::FLOAT;
    const RowExporter& rows = writing.rows;
    const size_t channels = rows.layout().channels;
    const std::string names = channels == 1 ? "Y" : std::string("RGBA", channels);
    Imf::Header header = exr_header(writing, light.keeps_values());
    for (const char name : names) header.channels().insert(std::string(1, name), Imf::Channel(type));
    Imf::OutputFile file(sink, header);

    std::vector<float> row(channels * rows.width());
    std::vector<Sample> band(row.size() * std::min(exr_band_rows, rows.height()));
    for (int top = 0; top < rows.height(); top += exr_band_rows) {
        const int count = std::min(exr_band_rows, rows.height() - top);
        for (int y = 0; y < count; ++y) {
            light.copy(top + y, row.data());
            std::ranges::copy(row, &band[y * row.size()]);
        }
        Imf::FrameBuffer buffer;
        for (size_t index = 0; index < channels; ++index) {
            buffer.insert(names.substr(index, 1),
                          Imf::Slice::Make(type, &band[index], Imath::V2i(0, top), rows.width(), count,
                                           channels * sizeof(Sample), row.size() * sizeof(Sample)));
        }
        file.setFrameBuffer(buffer);
        file.writePixels(count);
    }
}

}  // namespace

void write_exr(const Writing& writing, QIODevice& file) try {
    use_exr_threads();
    const LightRows light(writing);
    ExrSink sink;
    light.fits_halves() ? write_exr_rows<half>(writing, light, sink) : write_exr_rows<float>(writing, light, sink);
    write_all(file, sink.bytes());
} catch (const Iex::BaseExc& error) {
    throw Error(error.what());
}

}  // namespace warpshop
