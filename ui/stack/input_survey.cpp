#include "ui/stack/input_survey.h"

#include <QtConcurrent/QtConcurrentRun>

#include "app/document/document.h"
#include "app/files/picture.h"

namespace warpshop {

InputSurvey::InputSurvey(const Document& document, QObject* parent) : QObject(parent), document_(document) {
    connect(&running_, &QFutureWatcherBase::finished, this, [this] {
        is_running_ = false;
        if (const std::optional<Survey> survey = running_.result()) emit surveyed(*survey);
        start();
    });
}

void InputSurvey::follow(int step) {
    const std::vector<Step>& steps = document_.steps();
    Stack earlier{{steps.begin(), steps.begin() + step}, document_.stack().precision};
    std::erase_if(earlier.steps, [](const Step& other) { return !other.enabled; });
    if (source_.lock() == document_.source().picture && earlier == earlier_) return;
    source_ = document_.source().picture;
    earlier_ = std::move(earlier);
    is_due_ = true;
    start();
}

void InputSurvey::start() {
    if (is_running_ || !std::exchange(is_due_, false) || source_.expired()) return;
    is_running_ = true;
    running_.setFuture(QtConcurrent::run(
        [source = source_.lock(), stack = earlier_, stop = stop_.get_token()]() -> std::optional<Survey> {
            try {
                return survey_of(sample_result(source->image, stack, stop).view());
            } catch (...) {
                return std::nullopt;  // The canvas says why the steps cannot run.
            }
        }));
}

}  // namespace warpshop
