#include "app/document/geometry.h"

#include <QRegularExpression>
#include <cmath>

#include "app/document/document.h"
#include "app/document/photo_steps.h"
#include "app/files/picture.h"
#include "gpu/filters/crop/crop.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

using filters::perspective::Keystone;

bool moves_pixels(const Step& step) { return step.enabled && step.filter->warp != nullptr; }

/// The last such step before a place, or -1.
int last_move(std::span<const Step> steps, ptrdiff_t end) {
    while (end > 0 && !moves_pixels(steps[end - 1])) --end;
    return static_cast<int>(end) - 1;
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

/// The simple ratio that a size was rounded from, so that rounding again does not move away from it.
double intended_ratio(QSize size) {
    constexpr int largest_term = 16;
    const double own = 1.0 * size.width() / size.height();
    for (int term = 1; term <= largest_term; ++term) {
        const double simple = std::round(own * term) / term;
        if (simple > 0 && std::abs(size.width() - simple * size.height()) <= (1 + simple) / 2) return simple;
    }
    return own;
}

/// A change of the geometry. The crop is taken out of the way, and fitted again at the end.
class Reframing {
public:
    explicit Reframing(Document& document)
        : document_(document), source_(document.source().picture->image.info()), stack_(document.stack_before_drag()) {
        const int index = Framing::of(steps()).crop;
        if (index < 0) return;
        const auto before = std::span(steps()).first(index);
        const auto [x, y, width, height] = filters::crop::rectangle_of(steps()[index], output_info(before, source_));
        subject_ = to_source(before, source_)({x + width / 2.0, y + height / 2.0});
        size_ = {width, height};
    }

    std::vector<Step>& steps() { return stack_.steps; }
    void swap_sides() { size_.transpose(); }

    /// Gives the place of the step that changed last.
    int set_upright(const Upright& upright) {
        const Upright old = upright_of(steps());
        int changed = -1;
        if (upright.keystone != old.keystone) {
            const Framing framing = Framing::of(steps());
            changed = framing.perspective >= 0 ? framing.perspective : insert(framing.start(steps()), "perspective");
            steps()[changed].set("vertical", upright.keystone.vertical + 0.0);
            steps()[changed].set("horizontal", upright.keystone.horizontal + 0.0);
            steps()[changed].set("shear", upright.keystone.shear + 0.0);
        }
        if (upright.degrees != old.degrees) {
            const Framing framing = Framing::of(steps());
            changed = framing.straightening >= 0
                          ? framing.straightening
                          : insert(framing.perspective >= 0 ? framing.perspective + 1 : framing.start(steps()),
                                   "rotate:interpolation=bicubic,border=clamp");
            steps()[changed].set("angle", upright.degrees + 0.0);
            steps()[changed].set("size", "ratio");
        }
        return changed;
    }

    /// Just before the framing. It takes the last move there out, if `joins` says so, and gives it.
    std::optional<Step> take_earlier(const std::function<bool(const Step&)>& joins) {
        const int index = last_move(steps(), Framing::of(steps()).start(steps()));
        if (index < 0 || !joins(steps()[index])) return std::nullopt;
        std::optional<Step> taken = std::move(steps()[index]);
        steps().erase(steps().begin() + index);
        return taken;
    }

    int put_earlier(const Step& step) {
        const int place = Framing::of(steps()).start(steps());
        steps().insert(steps().begin() + place, step);
        return place;
    }

    void commit(int selected, const QString& description) {
        if (const int index = Framing::of(steps()).crop; index >= 0 && size_.isValid())
            steps()[index] = with_rectangle(steps()[index], fitted_crop(std::span(steps()).first(index)));
        document_.edit(std::move(stack_), selected < 0 ? document_.selected() : selected, description, "geometry");
    }

private:
    int insert(int place, const char* step) {
        steps().insert(steps().begin() + place, parse_step(step));
        return place;
    }

    QRect fitted_crop(std::span<const Step> before) const {
        const ImageInfo room = output_info(before, source_);
        QSize size = size_;
        if (size.width() > room.width || size.height() > room.height) {
            const double ratio = intended_ratio(size);
            const double height = std::min<double>(room.height, room.width / ratio);
            size = QSizeF(height * ratio, height).toSize().expandedTo({1, 1});
        }
        const Point middle = to_source(before, source_).back(subject_);
        const auto start = [](double centre, int length, int whole) {
            return static_cast<int>(std::lround(std::clamp(centre - length / 2.0, 0.0, 1.0 * whole - length)));
        };
        return {{start(middle.x, size.width(), room.width), start(middle.y, size.height(), room.height)}, size};
    }

    Document& document_;
    ImageInfo source_;
    Stack stack_;
    /// Of the crop: its middle on the source, and its size.
    Point subject_;
    QSize size_;
};

}  // namespace

Framing Framing::of(std::span<const Step> steps) {
    int index = last_move(steps, std::ssize(steps));
    const auto take = [&](std::string_view filter) {
        if (index < 0 || steps[index].filter->id != filter) return -1;
        if (filter == "rotate" && steps[index].text("size") != "ratio" && steps[index].text("size") != "crop")
            return -1;
        return std::exchange(index, last_move(steps, index));
    };
    Framing framing;
    framing.crop = take("crop");
    framing.straightening = take("rotate");
    framing.perspective = take("perspective");
    return framing;
}

int Framing::start(std::span<const Step> steps) const {
    for (const int index : {perspective, straightening, crop}) {
        if (index >= 0) return index;
    }
    return std::max(last_move(steps, std::ssize(steps)) + 1, sound_place(steps, "crop"));
}

Upright upright_of(std::span<const Step> steps) {
    const Framing framing = Framing::of(steps);
    return {framing.perspective < 0 ? Keystone() : Keystone::of(steps[framing.perspective]),
            framing.straightening < 0 ? 0 : steps[framing.straightening].number("angle")};
}

void set_upright(Document& document, const Upright& upright, const QString& description) {
    Reframing change(document);
    change.commit(change.set_upright(upright), description);
}

void straighten(Document& document, double degrees) {
    Upright upright = upright_of(document.steps());
    upright.degrees = std::round(std::remainder(upright.degrees + degrees, 360) * 100) / 100;
    set_upright(document, upright, Document::tr("Straighten"));
}

void crop_to(Document& document, const QRect& rectangle) {
    std::vector<Step> steps = document.steps();
    const Framing framing = Framing::of(steps);
    if (framing.crop >= 0) return set_crop(document, framing.crop, rectangle);
    const int place = std::max(framing.start(steps), std::max(framing.perspective, framing.straightening) + 1);
    steps.insert(steps.begin() + place, with_rectangle(Step(find_filter("crop")), rectangle));
    document.edit(std::move(steps), place, crop_description(rectangle));
}

void set_crop(Document& document, int index, const QRect& rectangle) {
    document.replace_step(index, with_rectangle(document.steps().at(index), rectangle), crop_description(rectangle));
}

void turn_quarters(Document& document, int quarters) {
    Reframing change(document);
    Upright upright = upright_of(change.steps());
    for (int turn = 0; turn < (quarters % 4 + 4) % 4; ++turn) {
        const auto [vertical, horizontal, shear] = upright.keystone;
        upright.keystone = {-horizontal, vertical, -shear};
        change.swap_sides();
    }
    change.set_upright(upright);
    const auto is_turn = [](const Step& step) {
        return step.filter->id == "rotate" && step.text("size") == "expand" && std::fmod(step.number("angle"), 90) == 0;
    };
    Step turn = change.take_earlier(is_turn).value_or(parse_step("rotate:size=expand"));
    turn.set("angle", std::remainder(turn.number("angle") + 90 * quarters, 360));
    change.commit(turn.number("angle") != 0 ? change.put_earlier(turn) : -1,
                  quarters > 0 ? Document::tr("Turn left") : Document::tr("Turn right"));
}

void flip_picture(Document& document, const std::string& axis) {
    Reframing change(document);
    const auto [keystone, degrees] = upright_of(change.steps());
    const double sign = axis == "vertical" ? -1 : 1;
    change.set_upright({{sign * keystone.vertical, -sign * keystone.horizontal, -keystone.shear}, -degrees});
    const bool cancels =
        change.take_earlier([&](const Step& step) { return step.filter->id == "flip" && step.text("axis") == axis; })
            .has_value();
    change.commit(cancels ? -1 : change.put_earlier(parse_step("flip:axis=" + axis)), Document::tr("Flip"));
}

void reset_framing(Document& document) {
    std::vector<Step> steps = document.steps();
    const Framing framing = Framing::of(steps);
    for (const int index : {framing.crop, framing.straightening, framing.perspective}) {
        if (index >= 0) steps.erase(steps.begin() + index);
    }
    document.edit(std::move(steps), 0, Document::tr("Reset Geometry"));
}

std::optional<double> parse_ratio(const QString& text) {
    static const QRegularExpression form(R"(^\s*([\d.]+)\s*(?:[:xX×/*\s]\s*([\d.]+))?\s*(?:cm|mm|in|")?\s*$)");
    const QRegularExpressionMatch match = form.match(QString(text).replace(',', '.'));
    const double ratio =
        match.captured(1).toDouble() / (match.captured(2).isEmpty() ? 1 : match.captured(2).toDouble());
    return ratio >= 0.01 && ratio <= 100 ? std::optional(ratio) : std::nullopt;
}

}  // namespace warpshop
