#include "gpu/engine/schedule.h"

#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/masks/extent.h"

namespace warpshop {
namespace {

size_t peak_bytes(const Plan& plan, const Schedule& work) {
    size_t peak = 0;
    for (const Task& task : work.tasks) {
        const Pass& pass = plan[task.picture - 1];
        peak = std::max(peak, task.part.input.pixels() * pass.input.pixel_bytes() * pass.inputs.size() +
                                  task.part.output.pixels() * pass.output.pixel_bytes());
    }
    return peak;
}

double work_for_each_pixel(const Schedule& work) {
    size_t pixels = 0;
    for (const Task& task : work.tasks) pixels += task.part.output.pixels();
    return static_cast<double>(pixels) / static_cast<double>(work.tasks.back().wanted.pixels());
}

bool changes_nothing(const Pass& pass, const Rect& part) {
    const auto* blending = std::get_if<masks::Blending>(&pass.work);
    return blending != nullptr && !blending->weights_only && blending->after.empty() && pass.input == pass.output &&
           !masks::may_reach(blending->mask, blending->space, part);
}

/// A region stays wide, as memory is read along rows.
Rect halved(const Rect& size) {
    if (size.width() > std::max(4 * size.height(), column_alignment))
        return {0, 0, round_up(divide_up(size.width(), 2), column_alignment), size.height()};
    return {0, 0, size.width(), divide_up(size.height(), 2)};
}

Rect region_at(const Rect& all, const Rect& size, int column, int row) {
    const int left = all.left + column * size.width();
    const int top = all.top + row * size.height();
    return {left, top, std::min(left + size.width(), all.right), std::min(top + size.height(), all.bottom)};
}

}  // namespace

Schedule schedule(const Plan& plan, size_t picture, const Rect& wanted, bool trims, const IsReady& is_ready,
                  bool heeds_masks) {
    std::vector<Rect> needed(picture + 1);
    needed.back() = wanted;
    Schedule work;
    for (++picture; picture-- > 0;) {
        const Rect& own = needed[picture];
        if (own.is_empty()) continue;
        if (is_ready(picture, own)) {
            work.ready.push_back(picture);
            continue;
        }
        const Pass& pass = plan[picture - 1];
        const Part whole{Rect::of(pass.input), Rect::of(pass.output)};
        const Part part = pass.is_divisible && (trims || own != whole.output) ? part_of(pass, own) : whole;
        if (heeds_masks && part != whole && changes_nothing(pass, own)) {
            work.tasks.push_back({.picture = picture, .wanted = own, .part = {own, own}, .passes_through = true});
            needed[pass.inputs.front()] = needed[pass.inputs.front()].joined(own);
            continue;
        }
        work.tasks.push_back({picture, part == whole ? whole.output : own, part, part == whole});
        for (const size_t input : pass.inputs) needed[input] = needed[input].joined(part.input);
        if (pass.survey == 0) continue;
        // A whole run makes its own survey, but one that is at hand is kept for the regions that may take its place.
        const Rect survey = Rect::of(plan[pass.survey - 1].output);
        if (part != whole || is_ready(pass.survey, survey)) needed[pass.survey] = survey;
    }
    std::ranges::reverse(work.tasks);
    return work;
}

Division divide(const Plan& plan, const Schedule& whole, const Limits& limits, const IsReady& is_ready) {
    const auto is_indivisible = [&plan](const Task& task) { return !plan[task.picture - 1].is_divisible; };
    const Task& last = whole.tasks.back();
    const size_t whole_peak = peak_bytes(plan, whole);
    const bool is_one_pass = whole.tasks.size() == 1;
    if (whole_peak <= limits.whole_bytes || (is_one_pass && (is_indivisible(last) || !limits.divides_one_pass)))
        return {};
    if (is_indivisible(last)) return {whole.tasks[whole.tasks.size() - 2]};

    const auto is_ready_everywhere = [&](size_t picture, const Rect& /*wanted*/) {
        return picture == 0 || std::ranges::count(whole.ready, picture) > 0 ||
               is_ready(picture, Rect::of(plan[picture - 1].output));
    };
    const Rect& all = last.wanted;
    Rect size{0, 0, all.width(), all.height()};
    size_t peak = whole_peak;
    for (Rect half = halved(size); peak > limits.region_bytes && half != size; half = halved(size)) {
        const Rect middle =
            region_at(all, half, (all.width() - 1) / half.width() / 2, (all.height() - 1) / half.height() / 2);
        const Schedule typical = schedule(plan, last.picture, middle, true, is_ready_everywhere);
        if (const auto shared = std::ranges::find_if(typical.tasks, is_indivisible); shared != typical.tasks.end())
            return {*shared};
        if (work_for_each_pixel(typical) > limits.most_overlap * work_for_each_pixel(whole)) break;
        size = half;
        peak = peak_bytes(plan, typical);
    }
    // The margins add up along a chain, so each half of it may have smaller regions.
    if (size.pixels() == all.pixels() || peak > std::max(limits.region_bytes, whole_peak / 4))
        return is_one_pass ? Division() : Division{whole.tasks[(whole.tasks.size() - 1) / 2]};

    Division division;
    for (int row = 0; row < divide_up(all.height(), size.height()); ++row) {
        for (int column = 0; column < divide_up(all.width(), size.width()); ++column)
            division.regions.push_back(region_at(all, size, column, row));
    }
    return division;
}

bool runs_in_regions(const Plan& plan) {
    if (plan.empty()) return false;
    const auto is_small_or_the_source = [&plan](size_t picture, const Rect& /*wanted*/) {
        return picture == 0 || plan[picture - 1].steps.empty();
    };
    const Schedule whole = schedule(plan, plan.size(), Rect::of(plan.back().output), true, is_small_or_the_source);
    return !whole.tasks.empty() && !divide(plan, whole, Limits::of_a_cpu_run(), is_small_or_the_source).regions.empty();
}

}  // namespace warpshop
