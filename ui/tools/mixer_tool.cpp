#include "ui/tools/mixer_tool.h"

#include "app/document/document.h"
#include "app/document/photo_steps.h"
#include "gpu/core/pixel_difference.h"
#include "ui/canvas/marks.h"
#include "ui/tools/picked_area.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

OklabOf<double> mean_color(const ImageView& samples) {
    Triple mean{};
    for (int y = 0; y < samples.info.height; ++y) {
        for (int x = 0; x < samples.info.width; ++x) {
            for (int c = 0; c < 3; ++c)
                mean.at(c) += read_levels(samples, x, y).c[c] / samples.info.full_scale() /
                              static_cast<double>(samples.info.pixels());
        }
    }
    return oklab_of(mean, samples.info.colors);
}

}  // namespace

void MixerTool::reset(QSize /*picture*/) {
    if (std::exchange(drag_, nullptr)) workspace_.document.end_drag();
}

void MixerTool::press(const Touch& touch) {
    reset({});
    const std::vector<Step>& steps = workspace_.document.steps();
    drag_ = std::make_shared<Drag>(Drag{touch.point, panel_values(steps, "mixer")});
    const auto use = [this, begun = drag_](const ImageView& samples) {
        if (begun != drag_) return;
        begun->shares = filters::mixer::shares_of(mean_color(samples));
        workspace_.document.begin_drag();
        apply();
    };
    PickedArea area;
    area.begin(touch.point);
    const int index = panel_step(steps, "mixer");
    workspace_.attempt([&] { area.sample(workspace_, index >= 0 ? index : sound_place(steps, "mixer"), use); });
}

void MixerTool::drag(const Touch& touch) {
    constexpr double screen_pixels_to_the_end = 200;
    if (!drag_) return;
    drag_->change = (drag_->start.y() - touch.point.y()) / touch.reach * handle_reach / screen_pixels_to_the_end;
    apply();
}

void MixerTool::release(const Touch& touch) {
    if (drag_) drag_->has_ended = true;
    drag(touch);
}

void MixerTool::apply() {
    if (!drag_->shares) return;
    const Drag now = *drag_;
    const auto& shares = *now.shares;
    NamedValues values;
    for (size_t band = 0; band < shares.size(); ++band) {
        const std::string id = std::string(filters::mixer::bands.at(band).id) + '_' + aspect_;
        const double value = now.mixer.number(id) + now.change * shares.at(band) / std::ranges::max(shares);
        values.emplace_back(id, std::round(std::clamp(value, -1.0, 1.0) * 100) / 100 + 0.0);
    }
    if (now.change != 0)
        workspace_.attempt([&] { adjust(workspace_.document, whole_picture, "mixer", values, tr("Mixer")); });
    if (now.has_ended) reset({});
}

void MixerTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (!drag_ || drag_->has_ended) return;
    QPainterPath ring;
    ring.addEllipse(to_canvas.map(drag_->start), 5, 5);
    draw_outlined(painter, ring, theme::text, 1);
}

}  // namespace warpshop
