#include "app/files/codecs/jxl.h"

#include <jxl/decode.h>
#include <jxl/version.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <span>

#include "app/files/codecs/light.h"
#include "app/files/codecs/row_importer.h"
#include "app/files/file_error.h"
#include "app/files/metadata/exif.h"
#include "gpu/core/pixel.h"

// Before 0.9, the functions that give a profile take a pixel format, which they ignore.
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define WARPSHOP_JXL_DECODER(decoder) (decoder), nullptr
#else
#define WARPSHOP_JXL_DECODER(decoder) (decoder)
#endif

namespace warpshop {
namespace {

class JxlReader {
public:
    explicit JxlReader(Reading& reading) : reading_(reading), metadata_(reading.picture.metadata) {
        if (!decoder_) throw std::bad_alloc();
        const int events = reading.wants_pixels ? JXL_DEC_FULL_IMAGE | JXL_DEC_BOX : 0;
        check(JxlDecoderSubscribeEvents(decoder(), JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | events));
        check(JxlDecoderSetParallelRunner(decoder(), run_jxl_tasks, &reading.options.stop));
        check(JxlDecoderSetUnpremultiplyAlpha(decoder(), JXL_TRUE));
        check(JxlDecoderSetKeepOrientation(decoder(), JXL_TRUE));
        check(JxlDecoderSetDecompressBoxes(decoder(), JXL_TRUE));
        check(JxlDecoderSetInput(decoder(), reinterpret_cast<const uint8_t*>(reading.file.constData()),
                                 reading.file.size()));
        JxlDecoderCloseInput(decoder());
    }

    void read() {
        while (follow(JxlDecoderProcessInput(decoder()))) {
        }
        if (!reading_.wants_pixels) return;
        if (!has_pixels_) throw CutOff();
        end_box();
    }

private:
    JxlDecoder* decoder() const { return decoder_.get(); }

    void check(JxlDecoderStatus status) const {
        reading_.check_stop();
        if (status != JXL_DEC_SUCCESS) throw Damaged("libjxl cannot decode it");
    }

    /// Whether more is to come.
    bool follow(JxlDecoderStatus event) {
        if (event == JXL_DEC_BASIC_INFO) {
            read_basic_info();
        } else if (event == JXL_DEC_COLOR_ENCODING) {
            read_colors();
            return reading_.begin(layout_.picture_info(static_cast<int>(basic_.xsize), static_cast<int>(basic_.ysize)));
        } else if (event == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
            has_pixels_ ? check(JxlDecoderSkipCurrentFrame(decoder())) : begin_pixels();
        } else if (event == JXL_DEC_FULL_IMAGE) {
            has_pixels_ = true;
        } else if (event == JXL_DEC_BOX) {
            begin_box();
        } else if (event == JXL_DEC_BOX_NEED_MORE_OUTPUT) {
            grow_box();
        } else {
            check(event);
            return false;
        }
        return true;
    }

    void read_basic_info() {
        check(JxlDecoderGetBasicInfo(decoder(), &basic_));
        reading_.check_size(basic_.xsize, basic_.ysize);
        // The format gives the EXIF no say.
        reading_.orientation = basic_.orientation;
        for (uint32_t index = 0; index < basic_.num_extra_channels; ++index) {
            JxlExtraChannelInfo channel{};
            check(JxlDecoderGetExtraChannelInfo(decoder(), index, &channel));
            if (channel.type == JXL_CHANNEL_BLACK) throw Unsupported("CMYK JPEG XL");
            if (channel.type != JXL_CHANNEL_ALPHA)
                reading_.omit(Omission::Kind::content,
                              FileText::tr("The original has further channels, which are not kept."));
        }
        if (basic_.have_animation != 0) reading_.omit_further_pages();
        metadata_.origin.lossy = basic_.uses_original_profile == 0;
        metadata_.origin.states_colors = true;
        const uint32_t bits = std::max(basic_.bits_per_sample, basic_.alpha_bits);
        layout_ = {basic_.num_color_channels == 1 ? ColorModel::gray : ColorModel::rgb,
                   basic_.exponent_bits_per_sample > 0 || bits > 16 ? Depth::f32
                   : bits > 8                                       ? Depth::u16
                                                                    : Depth::u8,
                   static_cast<int>(basic_.num_color_channels) + (basic_.alpha_bits > 0 ? 1 : 0)};
    }

    QByteArray profile(JxlColorProfileTarget target) const {
        size_t size = 0;
        check(JxlDecoderGetICCProfileSize(WARPSHOP_JXL_DECODER(decoder()), target, &size));
        QByteArray bytes(static_cast<qsizetype>(size), 0);
        check(JxlDecoderGetColorAsICCProfile(WARPSHOP_JXL_DECODER(decoder()), target,
                                             reinterpret_cast<uint8_t*>(bytes.data()), size));
        return bytes;
    }

    void read_colors() {
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): it is filled in before it is read.
        JxlColorEncoding stated{};
        if (JxlDecoderGetColorAsEncodedProfile(WARPSHOP_JXL_DECODER(decoder()), JXL_COLOR_PROFILE_TARGET_ORIGINAL,
                                               &stated) != JXL_DEC_SUCCESS) {
            metadata_.profile = profile(JXL_COLOR_PROFILE_TARGET_ORIGINAL);
            if (metadata_.origin.lossy) convert_to_own_profile();
            return;
        }
        // Gray is the same whatever its white, and libjxl gives it for no other than this.
        if (layout_.model == ColorModel::gray) stated.white_point = JXL_WHITE_POINT_D65;
        if (metadata_.origin.lossy) check(JxlDecoderSetPreferredColorProfile(decoder(), &stated));
        const int transfer = reading_.transfer = stated.transfer_function;
        const auto point = [](const double* xy) { return cmsCIExyY{xy[0], xy[1], 1}; };
        ColorStatement colors;
        if (layout_.model == ColorModel::rgb)
            colors = {
                point(stated.white_point_xy),
                {point(stated.primaries_red_xy), point(stated.primaries_green_xy), point(stated.primaries_blue_xy)}};
        if (is_hdr_transfer(transfer) || (transfer == JXL_TRANSFER_FUNCTION_LINEAR && layout_.depth == Depth::f32)) {
            layout_.depth = Depth::f32;
            state_linear_light(colors, metadata_);
        } else {
            metadata_.profile =
                transfer == JXL_TRANSFER_FUNCTION_SRGB ? profile_of(colors) : profile(JXL_COLOR_PROFILE_TARGET_DATA);
        }
    }

    /// A lossy file holds absolute colours, which libjxl gives in no ICC profile. Floats keep those beyond sRGB.
    void convert_to_own_profile() {
        const JxlColorEncoding linear = [&] {
            // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): it is filled in before it is read.
            JxlColorEncoding encoding{};
            encoding.color_space = layout_.model == ColorModel::gray ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB;
            encoding.white_point = JXL_WHITE_POINT_D65;
            encoding.primaries = JXL_PRIMARIES_SRGB;
            encoding.transfer_function = JXL_TRANSFER_FUNCTION_LINEAR;
            return encoding;
        }();
        check(JxlDecoderSetPreferredColorProfile(decoder(), &linear));
        const cmsUInt32Number code = pixel_code(layout_.model, Depth::f32, layout_.channels);
        to_own_profile_ =
            ColorTransform(open_profile(linear_profile(layout_.model)), code, open_profile(metadata_.profile), code);
        if (to_own_profile_) return;
        metadata_.profile.clear();
        to_own_profile_ = ColorTransform(open_profile(linear_profile(layout_.model)), code,
                                         open_profile(srgb_profile(layout_.model)), code);
    }

    void begin_pixels() {
        constexpr size_t bytes_a_pixel = 40;
        require_jxl_memory(bytes_a_pixel * basic_.xsize * basic_.ysize);
        const JxlPixelFormat format = jxl_pixel_format(Depth::f32, layout_.channels);
        const auto store = [](void* reader, size_t x, size_t y, size_t count, const void* samples) {
            static_cast<const JxlReader*>(reader)->store_run(static_cast<int>(x), static_cast<int>(y), count,
                                                             static_cast<const float*>(samples));
        };
        check(JxlDecoderSetImageOutCallback(decoder(), &format, store, this));
    }

    /// On any thread.
    void store_run(int x, int y, size_t count, const float* samples) const {
        std::vector<float> converted;
        if (to_own_profile_) {
            converted.assign(samples, samples + count * layout_.channels);
            to_own_profile_.convert(samples, converted.data(), count);
            samples = converted.data();
        }
        const ImageView run = part_of(reading_.picture.image.view(), x, y, static_cast<int>(count), 1);
        const int green = layout_.model == ColorModel::gray ? 0 : 1;
        visit_pixel(run.info, [&]<class P>(P) {
            using Sample = typename P::Sample;
            for (P& pixel : std::span(run.row<P>(0), count)) {
                const std::array fractions{samples[0], samples[green], samples[green + green],
                                           layout_.has_alpha() ? samples[layout_.colors()] : 1};
                for (int channel = 0; channel < P::channels; ++channel)
                    pixel.c[channel] = to_sample<Sample>(fractions.at(channel) * full_scale<Sample>);
                samples += layout_.channels;
            }
        });
    }

    void begin_box() {
        end_box();
        std::array<char, 4> type{};
        check(JxlDecoderGetBoxType(decoder(), type.data(), JXL_TRUE));
        box_type_ = QByteArray(type.data(), type.size());
        if (box_type_ == "jhgm") reading_.omit_gain_map();
        if (box_type_ == "jumb") reading_.omit_credentials();
        if (box_type_ == "Exif" || box_type_ == "xml ") grow_box();
    }

    void grow_box() {
        constexpr qsizetype most_box_bytes = 64 << 20;
        const qsizetype used = box_.size() - static_cast<qsizetype>(JxlDecoderReleaseBoxBuffer(decoder()));
        if (used > most_box_bytes) throw Damaged("its metadata is larger than 64 MB");
        box_.resize(2 * used + 4096);
        check(JxlDecoderSetBoxBuffer(decoder(), reinterpret_cast<uint8_t*>(box_.data()) + used, box_.size() - used));
    }

    void end_box() {
        box_.chop(static_cast<qsizetype>(JxlDecoderReleaseBoxBuffer(decoder())));
        if (box_type_ == "xml ") metadata_.xmp = box_;
        if (box_type_ == "Exif") read_boxed_exif(box_, metadata_);
        box_.clear();
    }

    Reading& reading_;
    Metadata& metadata_;
    Owned<JxlDecoder, JxlDecoderDestroy> decoder_{JxlDecoderCreate(nullptr)};
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): it is filled in before it is read.
    JxlBasicInfo basic_{};
    StoredLayout layout_;
    ColorTransform to_own_profile_;
    bool has_pixels_ = false;
    QByteArray box_type_;
    QByteArray box_;
};

void read_jxl(Reading& reading) { JxlReader(reading).read(); }

bool is_jxl(QByteArrayView head) {
    return head.startsWith("\xff\x0a") || (head.size() > 4 && head.sliced(4).startsWith("JXL \r\n"));
}

}  // namespace

JxlParallelRetCode run_jxl_tasks(void* stop, void* work, JxlParallelRunInit begin, JxlParallelRunFunction run,
                                 uint32_t first, uint32_t end) {
    const auto& token = *static_cast<const std::stop_token*>(stop);
    if (const JxlParallelRetCode status = begin(work, tbb::this_task_arena::max_concurrency()); status != 0)
        return status;
    tbb::parallel_for(first, end, [&](uint32_t task) {
        if (!token.stop_requested()) run(work, task, tbb::this_task_arena::current_thread_index());
    });
    return token.stop_requested() ? JXL_PARALLEL_RET_RUNNER_ERROR : 0;
}

void require_jxl_memory(size_t bytes) {
    // Each thread may take a stack and an arena of the C library's.
    constexpr size_t bytes_a_thread = size_t{80} << 20U;
    require_memory(bytes + bytes_a_thread * (tbb::this_task_arena::max_concurrency() + 1));
}

JxlPixelFormat jxl_pixel_format(Depth depth, int channels) {
    constexpr std::array types{JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT};
    return {static_cast<uint32_t>(channels), types.at(static_cast<size_t>(depth)), JXL_NATIVE_ENDIAN, 0};
}

extern const FileFormat jxl_format{
    .name = "JPEG XL",
    .saved_as = "jxl",
    .sniff = is_jxl,
    .read = read_jxl,
    .write = write_jxl,
    .capacity = {.deepest = Depth::f32, .pq = true, .lossy = true, .exif = any_size, .xmp = any_size}};

}  // namespace warpshop
