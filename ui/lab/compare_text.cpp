#include "ui/lab/compare_text.h"

#include <QCoreApplication>

#include "app/timing/wording.h"

namespace warpshop {
namespace {

class CompareText {
    Q_DECLARE_TR_FUNCTIONS(CompareText)
};

QString speed_up_text(const PassTiming& left, const PassTiming& right) {
    // One frame is one sample of each, which varies by more than the median of a race does.
    constexpr double clear_ratio = 1.25;
    const bool left_wins = left.timing.milliseconds < right.timing.milliseconds;
    const PassTiming& fast = left_wins ? left : right;
    const PassTiming& slow = left_wins ? right : left;
    if (left.variant == right.variant) return CompareText::tr("The same variant on both sides");
    if (slow.timing.milliseconds <= clear_ratio * fast.timing.milliseconds) {
        return CompareText::tr("No clear difference in time; a race can tell");
    }
    return CompareText::tr("%1 is %2 times as fast as %3 in this frame")
        .arg(fast.variant.c_str(), figure_text(slow.timing.milliseconds / fast.timing.milliseconds, QLocale()),
             slow.variant.c_str());
}

QString difference_text(const Frame& frame) {
    if (!frame.difference) return CompareText::tr("the sides differ in size");
    const Difference& difference = *frame.difference;
    if (difference.differing_pixels == 0) return CompareText::tr("identical");
    return CompareText::tr("largest difference %L1  ·  %L2 of %L3 pixels differ  ·  PSNR %L4 dB")
        .arg(difference.max_difference)
        .arg(difference.differing_pixels)
        .arg(frame.sides[1].info.pixels())
        .arg(difference.psnr_db, 0, 'f', 1);
}

}  // namespace

QString side_text(const Frame& frame, size_t side) {
    const Comparison& comparison = frame.request.scene.comparison;
    if ((side == 0 ? comparison.left : comparison.right).original || !frame.error.isEmpty()) return {};
    const std::optional<PassTiming>& step = frame.sides.at(side).step;
    if (!step) return CompareText::tr("the step is off");
    const QString form = step->timing.processor == Processor::cuda ? CompareText::tr("%1: %2 on the GPU")
                                                                   : CompareText::tr("%1: %2 on the CPU");
    return form.arg(step->variant.c_str(), time_text(step->timing.milliseconds, QLocale()));
}

QString comparison_text(const Frame& frame) {
    if (!frame.error.isEmpty()) return frame.error;
    const auto& [left, right] = frame.sides;
    if (left.step && right.step) return speed_up_text(*left.step, *right.step) + "  ·  " + difference_text(frame);
    const QString difference = difference_text(frame);
    return difference.left(1).toUpper() + difference.mid(1);
}

}  // namespace warpshop
