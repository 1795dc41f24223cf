#include <jxl/encode.h>

#include <cmath>
#include <span>

#include "app/files/atomic_file.h"
#include "app/files/codecs/abandonable.h"
#include "app/files/codecs/jxl.h"
#include "app/files/metadata/exif.h"

namespace warpshop {
namespace {

/// As libjxl's own tool has it: 90 is the distance 1, at which the eye just sees no loss.
float distance_of(int quality) {
    const auto q = static_cast<float>(quality);
    return quality >= 30 ? 0.1F + (100 - q) * 0.09F : 53.F / 3000 * q * q - 23.F / 20 * q + 25;
}

/// Holds all that it encodes, so that it can go on after the save has been given up.
class JxlWriter {
public:
    explicit JxlWriter(const Writing& writing)
        : layout_(writing.rows.layout()),
          bytes_(writing.rows.row_bytes() * writing.rows.height()),
          samples_(writing.rows.copy_all()),
          lossless_(writing.compression.lossless || has_wild_floats()) {
        constexpr size_t bytes_a_sample = 40;
        require_jxl_memory(bytes_a_sample * std::max(layout_.channels, 3) * writing.rows.width() *
                           writing.rows.height());
        if (!encoder_) throw std::bad_alloc();
        // Some of libjxl's callers of the runner abort if it fails, so this stop is never requested.
        check(JxlEncoderSetParallelRunner(encoder(), run_jxl_tasks, &never_stopped_));
        describe_picture(writing);
        describe_colors(writing.metadata);
        add_metadata(writing.metadata);
        settings_ = JxlEncoderFrameSettingsCreate(encoder(), nullptr);
        check(JxlEncoderSetFrameDistance(settings_, lossless_ ? 0 : distance_of(writing.compression.quality)));
        check(JxlEncoderSetFrameLossless(settings_, lossless_ ? JXL_TRUE : JXL_FALSE));
        // The usual effort of 7 takes ten times as long for a few percent.
        check(JxlEncoderFrameSettingsSetOption(settings_, JXL_ENC_FRAME_SETTING_EFFORT, lossless_ ? 3 : 4));
    }

    QByteArray encode() {
        const JxlPixelFormat format = jxl_pixel_format(layout_.depth, layout_.channels);
        check(JxlEncoderAddImageFrame(settings_, &format, samples_.get(), bytes_));
        samples_.reset();
        JxlEncoderCloseInput(encoder());
        QByteArray file;
        std::vector<uint8_t> piece(size_t{1} << 20U);
        for (JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT; status != JXL_ENC_SUCCESS;) {
            uint8_t* end = piece.data();
            size_t room = piece.size();
            status = JxlEncoderProcessOutput(encoder(), &end, &room);
            if (status != JXL_ENC_NEED_MORE_OUTPUT) check(status);
            file.append(QByteArrayView(piece.data(), end));
        }
        return file;
    }

private:
    JxlEncoder* encoder() const { return encoder_.get(); }

    static void check(JxlEncoderStatus status) {
        if (status != JXL_ENC_SUCCESS) throw Error("libjxl cannot encode this picture");
    }

    /// A lossy encoder would spread a NaN, an infinity or a huge value over its whole block.
    bool has_wild_floats() const {
        constexpr float largest_half = 65504;
        const std::span floats(reinterpret_cast<const float*>(samples_.get()), bytes_ / sizeof(float));
        return layout_.depth == Depth::f32 &&
               !std::ranges::all_of(floats, [](float sample) { return std::abs(sample) <= largest_half; });
    }

    void describe_picture(const Writing& writing) {
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): it is filled in before it is read.
        JxlBasicInfo info{};
        JxlEncoderInitBasicInfo(&info);
        info.xsize = writing.rows.width();
        info.ysize = writing.rows.height();
        info.num_color_channels = std::min(layout_.channels, 3);
        info.bits_per_sample = 8U << static_cast<unsigned>(layout_.depth);
        info.exponent_bits_per_sample = layout_.depth == Depth::f32 ? 8 : 0;
        info.uses_original_profile = lossless_ ? JXL_TRUE : JXL_FALSE;
        if (layout_.channels == 4) {
            info.num_extra_channels = 1;
            info.alpha_bits = info.bits_per_sample;
            info.alpha_exponent_bits = info.exponent_bits_per_sample;
        }
        check(JxlEncoderSetBasicInfo(encoder(), &info));
    }

    void describe_colors(const Metadata& metadata) {
        const QByteArray& profile = metadata.profile;
        const JXL_BOOL is_gray = layout_.channels == 1 ? JXL_TRUE : JXL_FALSE;
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): it is filled in before it is read.
        JxlColorEncoding colors{};
        if (layout_.pq_primaries != 0) {
            JxlColorEncodingSetToSRGB(&colors, is_gray);
            colors.primaries = layout_.pq_primaries == 1   ? JXL_PRIMARIES_SRGB
                               : layout_.pq_primaries == 9 ? JXL_PRIMARIES_2100
                                                           : JXL_PRIMARIES_P3;
            colors.transfer_function = JXL_TRANSFER_FUNCTION_PQ;
        } else if (profile.isEmpty() ||
                   profile == srgb_profile(layout_.channels == 1 ? ColorModel::gray : ColorModel::rgb)) {
            JxlColorEncodingSetToSRGB(&colors, is_gray);
        } else if (const auto& xy = metadata.origin.chromaticities; xy && is_linear(profile)) {
            // Stated so, the file opens as light again.
            JxlColorEncodingSetToLinearSRGB(&colors, is_gray);
            colors.primaries = JXL_PRIMARIES_CUSTOM;
            colors.white_point = JXL_WHITE_POINT_CUSTOM;
            const float* next = xy->data();
            for (double* point : {colors.primaries_red_xy, colors.primaries_green_xy, colors.primaries_blue_xy,
                                  colors.white_point_xy}) {
                // libjxl refuses a coordinate of 0, as XYZ's primaries have. It stores millionths.
                std::replace_copy(next, next + 2, point, 0.F, 1e-6F);
                next += 2;
            }
        } else {
            return check(JxlEncoderSetICCProfile(encoder(), reinterpret_cast<const uint8_t*>(profile.constData()),
                                                 profile.size()));
        }
        check(JxlEncoderSetColorEncoding(encoder(), &colors));
    }

    void add_metadata(const Metadata& metadata) {
        const QByteArray exif = metadata.exif ? QByteArray(4, 0) + exif_block(*metadata.exif) : QByteArray();
        if (!exif.isEmpty() || !metadata.xmp.isEmpty()) check(JxlEncoderUseBoxes(encoder()));
        for (const auto& [type, box] : {std::pair{"Exif", exif}, {"xml ", metadata.xmp}}) {
            if (!box.isEmpty())
                check(JxlEncoderAddBox(encoder(), type, reinterpret_cast<const uint8_t*>(box.constData()), box.size(),
                                       JXL_FALSE));
        }
    }

    RowLayout layout_;
    size_t bytes_;
    Buffer samples_;
    bool lossless_;
    std::stop_token never_stopped_;
    Owned<JxlEncoder, JxlEncoderDestroy> encoder_{JxlEncoderCreate(nullptr)};
    /// The encoder owns it.
    JxlEncoderFrameSettings* settings_ = nullptr;
};

}  // namespace

void write_jxl(const Writing& writing, QIODevice& file) {
    write_all(file, encode_unless_stopped(std::make_unique<JxlWriter>(writing), writing.stop));
}

}  // namespace warpshop
