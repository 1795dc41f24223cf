#include "app/document/animation.h"

#include <QScopedValueRollback>

#include "app/document/document.h"
#include "app/document/parameter_scale.h"
#include "gpu/core/error.h"
#include "gpu/core/filter.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr int last_position = 64;
constexpr int longest_wait_ms = 500;

}  // namespace

Animation::Animation(Document& document, QObject* parent) : QObject(parent), document_(document) {
    clock_.setInterval(std::chrono::milliseconds(16));
    clock_.setTimerType(Qt::PreciseTimer);
    connect(&clock_, &QTimer::timeout, this, &Animation::advance);
    connect(&document, &Document::steps_changed, this, [this] {
        if (!editing_) stop();
    });
}

void Animation::start() {
    document_.begin_drag();
    const Step* selected = document_.selected_step();
    step_ = document_.selected();
    parameter_ = selected != nullptr ? find_parameter(*selected->filter, document_.selected_parameter()) : nullptr;
    if (parameter_ == nullptr || !std::holds_alternative<double>(parameter_->default_value)) {
        if (document_.find_step("box") < 0)
            document_.set_value_in("box", "radius", Step(find_filter("box")).value("radius"));
        step_ = document_.find_step("box");
        parameter_ = find_parameter(*document_.steps()[step_].filter, "radius");
    }
    const ParameterScale scale(*parameter_, document_.input_info(step_));
    const double value = document_.steps()[step_].number(parameter_->id);
    position_ =
        qRound(std::clamp((value - scale.min()) / (scale.everyday_max() - scale.min()), 0.0, 1.0) * last_position);
    direction_ = 1;
    clock_.start();
    emit running_changed(true);
}

void Animation::stop() {
    if (!is_running()) return;
    clock_.stop();
    document_.end_drag();
    emit running_changed(false);
}

void Animation::advance() {
    if (!document_.is_dragging()) return stop();
    if (awaiting_frame_.isValid() && !awaiting_frame_.hasExpired(longest_wait_ms)) return;
    if (position_ + direction_ < 0 || position_ + direction_ > last_position) direction_ = -direction_;
    position_ += direction_;

    const ParameterScale scale(*parameter_, document_.input_info(step_));
    const double value = scale.rounded(scale.min() + (scale.everyday_max() - scale.min()) * position_ / last_position);
    if (value == document_.steps()[step_].number(parameter_->id)) return;
    try {
        const QScopedValueRollback own_edit(editing_, true);
        document_.set_value(step_, parameter_->id, value);
        awaiting_frame_.start();
    } catch (const UsageError&) {
        // The step takes nothing beyond here, as when black reaches white.
        direction_ = -direction_;
    }
}

}  // namespace warpshop
