#include "app/document/geometry.h"

#include <cmath>

#include "app/document/document.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

/// Removes and returns the last step if it is switched on and of this filter. A look after it does not count.
std::optional<Step> take_last(std::vector<Step>& steps, std::string_view filter) {
    const auto last =
        std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) { return step.filter->id != "look"; });
    if (last == steps.rend() || !last->enabled || last->filter->id != filter) return std::nullopt;
    std::optional<Step> taken = std::move(*last);
    steps.erase(std::prev(last.base()));
    return taken;
}

void commit(Document& document, std::vector<Step> steps, const QString& description) {
    const int last = static_cast<int>(steps.size()) - 1;
    document.edit(std::move(steps), last, description);
}

Step with_rectangle(Step crop, const QRect& rectangle) {
    crop.set("x", static_cast<double>(rectangle.x()));
    crop.set("y", static_cast<double>(rectangle.y()));
    crop.set("width", static_cast<double>(rectangle.width()));
    crop.set("height", static_cast<double>(rectangle.height()));
    crop.enabled = true;
    return crop;
}

QString crop_description(const QRect& rectangle) {
    return Document::tr("Crop to %1 × %2").arg(rectangle.width()).arg(rectangle.height());
}

}  // namespace

void crop_to(Document& document, const QRect& rectangle) {
    std::vector<Step> steps = document.steps();
    const Step crop = take_last(steps, "crop").value_or(Step(find_filter("crop")));
    steps.push_back(with_rectangle(crop, rectangle.translated(crop.integer("x"), crop.integer("y"))));
    commit(document, std::move(steps), crop_description(rectangle));
}

void set_crop(Document& document, int index, const QRect& rectangle) {
    document.replace_step(index, with_rectangle(document.steps().at(index), rectangle), crop_description(rectangle));
}

void straighten(Document& document, double degrees) {
    const double angle = std::round(degrees * 100) / 100;
    if (angle == 0) return;
    std::vector<Step> steps = document.steps();
    Step rotation = parse_step("rotate:interpolation=bicubic,border=clamp,size=crop");
    double total = angle;
    // One resampling is sharper than two, and crops less.
    if (const auto last = take_last(steps, "rotate"); last && last->text("size") == "crop") {
        rotation = *last;
        total = std::round(std::remainder(angle + last->number("angle"), 360) * 100) / 100;
    } else {
        steps = document.steps();
    }
    rotation.set("angle", total);
    steps.push_back(rotation);
    commit(document, std::move(steps), Document::tr("Straighten"));
}

void turn_quarters(Document& document, int quarters) {
    std::vector<Step> steps = document.steps();
    Step turn = parse_step("rotate:size=expand");
    const auto last = take_last(steps, "rotate");
    if (last && last->text("size") == "expand" && std::fmod(last->number("angle"), 90) == 0) {
        turn = *last;
    } else if (last) {
        steps.push_back(*last);
    }
    turn.set("angle", std::remainder(turn.number("angle") + 90 * quarters, 360));
    if (turn.number("angle") != 0) steps.push_back(turn);
    commit(document, std::move(steps), quarters > 0 ? Document::tr("Turn left") : Document::tr("Turn right"));
}

void flip_picture(Document& document, const std::string& axis) {
    std::vector<Step> steps = document.steps();
    const auto last = take_last(steps, "flip");
    if (!last || last->text("axis") != axis) {
        if (last) steps.push_back(*last);
        steps.push_back(parse_step("flip:axis=" + axis));
    }
    commit(document, std::move(steps), Document::tr("Flip"));
}

}  // namespace warpshop
