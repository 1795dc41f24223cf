#include "app/batch/treated_picture.h"

#include "app/files/load.h"
#include "app/files/orientation.h"
#include "app/files/result_checks.h"
#include "gpu/core/error.h"
#include "gpu/cuda/jpeg.h"

namespace warpshop {

TreatedPicture::TreatedPicture(Picture source, const Stack& stack, const Treatment& treatment, QString output,
                               Engine& engine, std::stop_token stop)
    : output_(std::move(output)),
      options_(treatment.save),
      stop_(std::move(stop)),
      metadata_(metadata_after(source, stack.steps)) {
    const ImageInfo info = source.image.info();
    metadata_.is_in_srgb = stack.ends_in_srgb;
    // nvJPEG takes no floats, whose range is judged in host memory.
    if (treatment.codec == Codec::gpu && codec_warning(treatment, engine).isEmpty() && info.depth() != Depth::f32) {
        engine.apply(
            info, [&](Backend& holder, const ImageView& resident) { fill(source, holder, resident); }, stack,
            [this](Backend& holder, const ImageView& resident) { take(holder, resident); }, stop_);
        return;
    }
    if (source.deferred) source.image = decode_deferred(*source.deferred, stop_);
    source.image.set_colors(info.colors);
    if (!stack.steps.empty()) result_ = engine.apply(source.image, stack, stop_);
    const ImageView result = (stack.steps.empty() ? source.image : result_).view();
    check_range(source, stack, result, saved_depth(output_, result.info, options_));
    if (stack.steps.empty()) result_ = std::move(source.image);
}

void TreatedPicture::fill(const Picture& source, Backend& holder, const ImageView& resident) const {
    if (!source.deferred) return holder.upload(source.image.view(), resident);
    const DeferredJpeg& jpeg = *source.deferred;
    const auto file = std::as_bytes(std::span(jpeg.file.constData(), jpeg.file.size()));
    if (holder.gpu() != nullptr && !jpeg.needs_libjpeg &&
        cuda::decode_jpeg(*holder.gpu(), file, turn_of(jpeg.orientation), resident)) {
        return;
    }
    holder.upload(decode_deferred(jpeg, stop_).view(), resident);
}

void TreatedPicture::take(Backend& holder, const ImageView& resident) {
    const auto settings = plain_jpeg_settings(output_, resident.info, metadata_, options_);
    if (settings && holder.gpu() != nullptr) encoded_ = cuda::encode_jpeg(*holder.gpu(), resident, *settings);
    result_ = encoded_.empty() ? Image(resident.info) : Image(resident.info, nullptr);
    if (encoded_.empty()) holder.download(resident, result_.view());
}

QStringList TreatedPicture::losses() const { return save_losses(output_, result_.info(), metadata_, options_); }

void TreatedPicture::save(const std::optional<FileVersion>& replaced) const {
    if (stop_.stop_requested()) throw Cancelled();
    if (encoded_.empty()) {
        save_picture(output_, result_.view(), metadata_, options_, stop_, replaced);
    } else {
        save_encoded_jpeg(output_, result_.info(), encoded_, metadata_, options_, replaced);
    }
}

}  // namespace warpshop
