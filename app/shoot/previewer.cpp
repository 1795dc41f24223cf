#include "app/shoot/previewer.h"

#include <QDataStream>
#include <QFileInfo>

#include "app/files/load.h"
#include "app/files/measured.h"
#include "app/files/qt_image.h"
#include "app/shoot/camera_thumbnail.h"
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

QByteArray state_of_files(const Previewer::Order& order) {
    QByteArray state;
    QDataStream stream(&state, QIODevice::WriteOnly);
    stream << order.with_edits;
    for (const QString& path :
         {order.path, sidecar_path(order.path), sidecar_path(QFileInfo(order.path).canonicalFilePath())}) {
        const FileVersion version = FileVersion::at(path);
        stream << qint64{version.size} << qint64{version.modified_ns} << quint64{version.inode};
    }
    return state;
}

}  // namespace

Preview Previewer::make(const Order& order, const std::stop_token& stop) {
    if (order.size != thumbnail_size || order.picture) return render(order, stop);
    const QByteArray state = state_of_files(order);
    Preview preview;
    preview.image = cache_.find(order.path, state, preview.is_edited);
    if (!preview.image.isNull()) return preview;
    if (order.may_be_rough && !QFileInfo::exists(sidecar_path(order.path))) {
        if (QImage rough = camera_thumbnail(order.path); !rough.isNull()) return {.image = rough, .is_rough = true};
    }
    preview = render(order, stop);
    if (preview.problem.isEmpty()) cache_.store(order.path, state, preview.image, preview.is_edited);
    return preview;
}

Preview Previewer::render(const Order& order, const std::stop_token& stop) {
    Preview preview;
    const auto show = [&](const Stack& stack) {
        const auto source = shrunken(order, !stack.steps.empty(), stop);
        const Origin& origin = source->metadata.origin;
        const ImageView pixels = source->pixels.view();
        const Stack small = at_scale(completed(with_levels_for(stack, pixels, origin), origin.capture), source->scale);
        Image image = run_on_cpu(source->pixels, make_plan(small, pixels.info, Processor::cpu), stop);
        if (needs_display_range(pixels, source->metadata)) image = in_display_range(image, stop);
        QImage& shown = preview.image = to_qimage(image.view(), source->metadata);
        shown.convertTo(shown.hasAlphaChannel() ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
        if (!order.size.isEmpty() && shown.size().boundedTo(order.size) != shown.size())
            shown = shown.scaled(shown.size().scaled(order.size, Qt::KeepAspectRatio).expandedTo({1, 1}),
                                 Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const std::exception& error) {
            preview.problem = QString::fromUtf8(error.what());
        }
    };
    attempt([&] {
        const Edits edits = edits_of(order, stop);
        preview.problem = edits.doubt;
        preview.is_in_doubt = !edits.doubt.isEmpty();
        preview.is_edited = !preview.is_in_doubt && !in_effect(edits.stack()).steps.empty();
        if (preview.is_edited) show(edits.stack());
    });
    if (preview.image.isNull()) attempt([&] { show({}); });
    return preview;
}

std::shared_ptr<const Previewer::Shrunken> Previewer::shrunken(const Order& order, bool is_edited,
                                                               const std::stop_token& stop) {
    const bool is_kept = order.size == thumbnail_size && (is_edited || order.picture);
    const auto* known = is_kept ? recent_.object(order.path) : nullptr;
    if (known != nullptr && (*known)->metadata.origin.version == FileVersion::at(order.path)) return *known;

    // Steps name lengths in the real picture's pixels. Most photographs are 3:2 or squarer.
    const auto [shorter, longer] = std::minmax({order.size.width(), order.size.height()});
    const unsigned enough = is_edited || order.size.isEmpty() ? 0 : std::min(longer, shorter * 3 / 2) * 9 / 10;
    const auto picture =
        order.picture ? order.picture
                      : std::make_shared<Picture>(load_picture(
                            order.path, {.max_pixels = order.max_pixels, .stop = stop, .enough_pixels = enough}));
    const ImageInfo& info = picture->image.info();
    // Enough to be cropped and still be sharp.
    const Level level = order.size.isEmpty() ? Level() : Level::within(info, 2.0 * shorter * longer);
    auto made = std::make_shared<const Shrunken>(Shrunken{
        level.scale == 1
            ? sharing_pixels(picture).image
            : run_on_cpu(picture->image,
                         plan_shrinking(info, {picture->metadata.origin.capture}, Processor::cpu, level), stop),
        level.scale,
        {.profile = picture->metadata.profile, .origin = picture->metadata.origin}});
    const auto bytes = static_cast<qsizetype>(made->pixels.info().bytes()) + made->metadata.profile.size();
    if (is_kept) recent_.insert(order.path, new std::shared_ptr(made), bytes);
    return made;
}

Edits Previewer::edits_of(const Order& order, const std::stop_token& stop) {
    if (order.stack || !order.with_edits) return {.sidecar = {.recipe = {.stack = order.stack.value_or(Stack())}}};
    const FileVersion folder = FileVersion::at(QFileInfo(order.path).absolutePath());
    if (std::exchange(folder_, folder) != folder || !finder_) finder_ = std::make_unique<EditFinder>();
    return finder_->find(order.path, order.picture ? order.picture->metadata.origin.fingerprint : Fingerprint(),
                         {order.max_pixels, stop});
}

}  // namespace warpshop
