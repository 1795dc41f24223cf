#include "ui/filmstrip/thumbnailer.h"

#include <QFileInfo>
#include "app/files/load.h"
#include "app/files/measured.h"
#include "app/files/qt_image.h"
#include "gpu/engine/level.h"
#include "gpu/engine/pipeline.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

Image in_display_range(const Image& image, const std::stop_token& stop) {
    const auto [low, high] = bulk_of(image.view());
    Step stretch(find_filter("levels"));
    stretch.set("black", std::clamp<double>(low, -1e9, 1e9 - 1));
    stretch.set("white", std::clamp<double>(high, -1e9 + 1, 1e9));
    return run_on_cpu(image, make_plan({{stretch}}, image.info(), Processor::cpu), stop);
}

}  // namespace

const Thumbnailer::Shrunken& Thumbnailer::shrunken(const Order& order, const std::stop_token& stop) {
    // Enough to be cropped and still be sharp.
    constexpr double kept_pixels = 80'000;
    const Shrunken* known = recent_.object(order.path);
    if (known != nullptr && known->metadata.origin.version == FileVersion::at(order.path)) return *known;

    const auto picture = order.picture
                             ? order.picture
                             : std::make_shared<Picture>(load_picture(order.path, {order.max_pixels, stop, true}));
    const ImageInfo& info = picture->image.info();
    const Level level = Level::within(info, kept_pixels);
    auto* made =
        new Shrunken{run_on_cpu(picture->image,
                                plan_shrinking(info, {picture->metadata.origin.capture}, Processor::cpu, level), stop),
                     level.scale,
                     {.profile = picture->metadata.profile, .origin = picture->metadata.origin}};
    const auto bytes = static_cast<qsizetype>(made->pixels.info().bytes()) + made->metadata.profile.size();
    recent_.insert(order.path, made, std::min(bytes, recent_.maxCost()));
    return *made;
}

Edits Thumbnailer::edits_of(const Order& order, const Fingerprint& fingerprint, const std::stop_token& stop) {
    if (order.stack || !order.with_edits) return {.sidecar = {.recipe = {.stack = order.stack.value_or(Stack())}}};
    const FileVersion folder = FileVersion::at(QFileInfo(order.path).absolutePath());
    if (std::exchange(folder_, folder) != folder || !finder_) finder_ = std::make_unique<EditFinder>();
    return finder_->find(order.path, fingerprint, {order.max_pixels, stop});
}

Thumbnailer::Thumbnail Thumbnailer::make(const Order& order, const std::stop_token& stop) {
    // Twice what is shown, for a screen of scale 2.
    constexpr QSize largest(224, 160);
    Thumbnail thumbnail;
    try {
        const Shrunken& source = shrunken(order, stop);
        const auto show = [&](const Stack& stack) {
            const Origin& origin = source.metadata.origin;
            const Stack small =
                at_scale(completed(with_levels_for(stack, source.pixels.view(), origin), origin.capture), source.scale);
            Image image = run_on_cpu(source.pixels, make_plan(small, source.pixels.info(), Processor::cpu), stop);
            if (needs_display_range(source.pixels.view(), source.metadata)) image = in_display_range(image, stop);
            thumbnail.image = to_qimage(image.view(), source.metadata)
                                  .convertToFormat(QImage::Format_ARGB32_Premultiplied)
                                  .scaled(largest, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        };
        show({});
        const Edits edits = edits_of(order, source.metadata.origin.fingerprint, stop);
        thumbnail.problem = edits.doubt;
        thumbnail.is_in_doubt = !edits.doubt.isEmpty();
        thumbnail.is_edited = !thumbnail.is_in_doubt && !in_effect(edits.stack()).steps.empty();
        if (thumbnail.is_edited) show(edits.stack());
    } catch (const std::exception& error) {
        thumbnail.problem = QString::fromUtf8(error.what());
    }
    return thumbnail;
}

}  // namespace warpshop
