#include <tbb/info.h>
#include <span>

#include "app/files/atomic_file.h"
#include "app/files/codecs/abandonable.h"
#include "app/files/codecs/heif.h"
#include "app/files/metadata/exif.h"

namespace warpshop {
namespace {

void check_encoded(const heif_error& error) {
    if (error.code != heif_error_Ok) throw Error(std::string("libheif cannot encode it: ") + error.message);
}

/// Holds all that it encodes, so that it can go on after the save has been given up.
class AvifWriter {
public:
    explicit AvifWriter(const Writing& writing)
        : exif_(writing.metadata.exif ? exif_block(*writing.metadata.exif) : QByteArray()), xmp_(writing.metadata.xmp) {
        choose_encoder(writing.options.quality);
        copy_rows(writing.rows);
        const QByteArray& profile = writing.metadata.profile;
        codes_->color_primaries =
            profile.isEmpty() ? heif_color_primaries_ITU_R_BT_709_5 : heif_color_primaries_unspecified;
        codes_->transfer_characteristics =
            profile.isEmpty() ? heif_transfer_characteristic_IEC_61966_2_1 : heif_transfer_characteristic_unspecified;
        codes_->matrix_coefficients = heif_matrix_coefficients_ITU_R_BT_601_6;
        codes_->full_range_flag = 1;
        check_encoded(heif_image_set_nclx_color_profile(image_.get(), codes_.get()));
        if (!profile.isEmpty())
            check_encoded(heif_image_set_raw_color_profile(image_.get(), "prof", profile.constData(), profile.size()));
    }

    QByteArray encode() {
        const Owned<heif_encoding_options, heif_encoding_options_free> options(heif_encoding_options_alloc());
        options->output_nclx_profile = codes_.get();
        options->macOS_compatibility_workaround_no_nclx_profile = 0;
        heif_image_handle* encoded = nullptr;
        const heif_error error =
            heif_context_encode_image(context_.get(), image_.get(), encoder_.get(), options.get(), &encoded);
        const HeifHandle handle(encoded);
        check_encoded(error);
        if (!exif_.isEmpty())
            check_encoded(heif_context_add_exif_metadata(context_.get(), encoded, exif_.constData(),
                                                         static_cast<int>(exif_.size())));
        if (!xmp_.isEmpty())
            check_encoded(heif_context_add_XMP_metadata(context_.get(), encoded, xmp_.constData(),
                                                        static_cast<int>(xmp_.size())));

        QByteArray file;
        heif_writer writer{1, [](heif_context*, const void* bytes, size_t size, void* target) {
                               static_cast<QByteArray*>(target)->append(static_cast<const char*>(bytes),
                                                                        static_cast<qsizetype>(size));
                               return heif_error{heif_error_Ok, heif_suberror_Unspecified, "ok"};
                           }};
        check_encoded(heif_context_write(context_.get(), &writer, &file));
        return file;
    }

private:
    void choose_encoder(int quality) {
        heif_encoder* found = nullptr;
        if (heif_context_get_encoder_for_format(context_.get(), heif_compression_AV1, &found).code != heif_error_Ok) {
            throw Error("the installed libheif has no AV1 encoder; install its plugin for aomenc");
        }
        encoder_.reset(found);
        check_encoded(heif_encoder_set_lossy_quality(found, quality));
        // Wishes, which not every encoder knows. As in JPEG, colour keeps its full resolution from quality 90 on.
        heif_encoder_set_parameter_string(found, "chroma", quality >= 90 ? "444" : "420");
        heif_encoder_set_parameter_integer(found, "speed", 8);
        heif_encoder_set_parameter_integer(found, "threads", std::min(tbb::info::default_concurrency(), 16));
    }

    void copy_rows(const RowExporter& rows) {
        const bool is_deep = rows.layout().depth == Depth::u16;
        const bool has_alpha = rows.layout().channels == 4;
        const heif_chroma deep = has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
        const heif_chroma shallow = has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
        heif_image* made = nullptr;
        check_encoded(
            heif_image_create(rows.width(), rows.height(), heif_colorspace_RGB, is_deep ? deep : shallow, &made));
        image_.reset(made);
        check_encoded(heif_image_add_plane(made, heif_channel_interleaved, rows.width(), rows.height(),
                                           is_deep ? avif_deep_bits : 8));
        int pitch = 0;
        uint8_t* row = heif_image_get_plane(made, heif_channel_interleaved, &pitch);
        for (int y = 0; y < rows.height(); ++y, row += pitch) {
            rows.copy(y, row);
            for (uint16_t& sample : std::span(reinterpret_cast<uint16_t*>(row), is_deep ? rows.row_bytes() / 2 : 0)) {
                sample = (sample * ((1U << avif_deep_bits) - 1) + 32767) / 65535;
            }
        }
    }

    QByteArray exif_;
    QByteArray xmp_;
    HeifContext context_ = make_heif_context();
    Owned<heif_encoder, heif_encoder_release> encoder_;
    HeifImage image_;
    HeifCodes codes_{heif_nclx_color_profile_alloc()};
};

}  // namespace

void write_avif(const Writing& writing, QIODevice& file) {
    write_all(file, encode_unless_stopped(std::make_unique<AvifWriter>(writing), writing.stop));
}

}  // namespace warpshop
