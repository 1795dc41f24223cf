#include "app/batch/finish.h"

#include <algorithm>

#include "gpu/filters/registry.h"
#include "gpu/filters/text/text.h"

namespace warpshop {
namespace {

Step sharpening_step(Sharpening sharpening, int dpi) {
    if (sharpening == Sharpening::screen) return parse_step("unsharp:sigma=0.6,amount=0.6");
    // Ink spreads by about a three-hundredth of an inch.
    Step step = parse_step("unsharp:amount=0.8");
    step.set("sigma", dpi > 0 ? std::clamp(dpi / 300.0, 0.5, 4.0) : 1.0);
    return step;
}

struct SizedMark {
    Step step;
    Point size;
};

/// The picture, and then the text that goes under it.
std::vector<SizedMark> sized_marks(const Watermark& watermark, const ImageInfo& result) {
    const double width = std::min(watermark.size / 100.0 * std::max(result.width, result.height), 0.9 * result.width);
    const auto fit = [&](Step step, const char* id, double most_height, const auto& size_of) {
        const Point size = size_of(step);
        const double scale = std::min(width / size.x, std::min(most_height, 0.45 * result.height) / size.y);
        step.set(id, std::clamp(step.number(id) * scale, 0.001, 1.0));
        return SizedMark{step, size_of(step)};
    };
    std::vector<SizedMark> marks;
    if (!watermark.picture.path.empty()) {
        Step step = parse_step("overlay:width=1");
        step.set("file", watermark.picture);
        output_info(step, result);
        marks.push_back(fit(step, "width", width * 0.6,
                            [&](const Step& own) { return filters::overlay::placed(own, result).frame.size; }));
    }
    if (!watermark.text.empty()) {
        Step step = parse_step("text:size=1,outline=on");
        step.set("text", watermark.text);
        marks.push_back(
            fit(step, "size", width / 5, [&](const Step& own) { return filters::text::frame_of(own, result).size; }));
    }
    return marks;
}

}  // namespace

std::vector<Step> finishing_steps(Sharpening sharpening, int dpi, const Watermark& watermark, const ImageInfo& result) {
    using enum Watermark::Place;
    std::vector<Step> steps;
    if (sharpening != Sharpening::none) steps.push_back(sharpening_step(sharpening, dpi));
    std::vector<SizedMark> marks = sized_marks(watermark, result);
    const Watermark::Place place = watermark.place;
    const double margin = 0.025 * std::min(result.width, result.height);
    const auto start = [&](double length, int room, bool is_first) {
        return place == center ? (room - length) / 2 : is_first ? margin : room - margin - length;
    };
    double height = 0;
    for (const SizedMark& mark : marks) height += mark.size.y;
    double top = start(height, result.height, place == top_left || place == top_right);
    for (auto& [step, size] : marks) {
        const double left = start(size.x, result.width, place == top_left || place == bottom_left);
        step.set("x", std::clamp((left + size.x / 2) / result.width, 0.0, 1.0));
        step.set("y", std::clamp((top + size.y / 2) / result.height, 0.0, 1.0));
        step.set("opacity", watermark.opacity / 100.0);
        steps.push_back(step);
        top += size.y;
    }
    return steps;
}

Asset open_watermark(const std::string& path) {
    return open_asset(*find_filter("overlay")->parameters.front().asset, path);
}

}  // namespace warpshop
