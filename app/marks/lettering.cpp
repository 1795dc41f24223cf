#include "app/marks/lettering.h"

#include <pango/pangocairo.h>

#include <QImage>
#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <span>

#include "app/files/owned.h"
#include "app/files/qt_image.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

using filters::overlay::Lettering;
using filters::overlay::Stamp;

/// Text is set at one size and then scaled, so that it has the same shape in a draft and in a print.
constexpr double set_size = 256;
constexpr double rim_width = 0.06 * set_size;

/// Pango's objects are for one thread at a time. The mutex guards them all.
class Typesetter {
public:
    static Typesetter& shared() {
        static Typesetter typesetter;
        return typesetter;
    }

    QStringList families() const {
        QStringList names{"Sans", "Serif", "Monospace"};
        PangoFontFamily** first = nullptr;
        int count = 0;
        pango_font_map_list_families(fonts_.get(), &first, &count);
        const Owned<void, g_free> owner(static_cast<void*>(first));
        for (PangoFontFamily* family : std::span(first, count)) names += pango_font_family_get_name(family);
        names.removeDuplicates();
        names.sort(Qt::CaseInsensitive);
        return names;
    }

    /// Half of the width and the height, at the set size, about the middle of its lines.
    Point set(const Lettering& lettering) {
        if (lettering.font != font_) choose_font(lettering.font);
        if (lettering.text != pango_layout_get_text(layout_.get()))
            pango_layout_set_text(layout_.get(), lettering.text.c_str(), -1);
        if (pango_layout_get_unknown_glyphs_count(layout_.get()) > 0) refuse_unknown_character();
        PangoRectangle ink;
        pango_layout_get_pixel_extents(layout_.get(), &ink, &lines_);
        const auto half = [](int start, int length, int ink_start, int ink_length) {
            const double middle = start + length / 2.0;
            return std::max({length / 2.0, middle - ink_start, ink_start + ink_length - middle}) + 2 * rim_width;
        };
        return {half(lines_.x, lines_.width, ink.x, ink.width), half(lines_.y, lines_.height, ink.y, ink.height)};
    }

    QImage draw(const Lettering& lettering, QSize size) const {
        QImage image(size, QImage::Format_ARGB32_Premultiplied);
        if (image.isNull()) throw std::bad_alloc();
        image.fill(Qt::transparent);
        const Owned<cairo_surface_t, cairo_surface_destroy> surface(cairo_image_surface_create_for_data(
            image.bits(), CAIRO_FORMAT_ARGB32, size.width(), size.height(), static_cast<int>(image.bytesPerLine())));
        const Owned<cairo_t, cairo_destroy> owner(cairo_create(surface.get()));
        cairo_t* const pen = owner.get();
        cairo_translate(pen, size.width() / 2.0, size.height() / 2.0);
        cairo_scale(pen, lettering.pixels / set_size, lettering.pixels / set_size);
        cairo_translate(pen, -lines_.x - lines_.width / 2.0, -lines_.y - lines_.height / 2.0);
        const auto [red, green, blue] = lettering.color;
        if (lettering.is_outlined) {
            const double rim = 0.3 * red + 0.59 * green + 0.11 * blue > 0.4 ? 0 : 1;
            cairo_set_source_rgb(pen, rim, rim, rim);
            cairo_set_line_width(pen, 2 * rim_width);
            cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
            pango_cairo_layout_path(pen, layout_.get());
            cairo_stroke(pen);
        }
        cairo_set_source_rgb(pen, red, green, blue);
        cairo_move_to(pen, 0, 0);
        pango_cairo_show_layout(pen, layout_.get());
        cairo_surface_flush(surface.get());
        if (cairo_status(pen) != CAIRO_STATUS_SUCCESS)
            throw UsageError(std::string("text: it cannot be drawn: ") + cairo_status_to_string(cairo_status(pen)));
        return image;
    }

    std::mutex mutex;
    /// Each region of a picture asks for the same words. The newest is first.
    std::deque<std::pair<Lettering, std::shared_ptr<const Stamp>>> written;

private:
    Typesetter() : fonts_(pango_cairo_font_map_new()) {
        const Owned<PangoContext, g_object_unref> context(pango_font_map_create_context(fonts_.get()));
        // The desktop's hinting and coloured edges are for its screen, and not for a file.
        const Owned<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
        cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
        cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
        cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
        pango_cairo_context_set_font_options(context.get(), options.get());
        pango_context_set_round_glyph_positions(context.get(), FALSE);
        layout_.reset(pango_layout_new(context.get()));
        pango_layout_set_alignment(layout_.get(), PANGO_ALIGN_CENTER);
    }

    void choose_font(const std::string& name) {
        const QStringList installed = families();
        // A family's name may end like a style, as Times New Roman does.
        const bool is_family = installed.contains(QString::fromStdString(name), Qt::CaseInsensitive);
        const Owned<PangoFontDescription, pango_font_description_free> font(
            pango_font_description_from_string((is_family ? name + ',' : name).c_str()));
        if (!installed.contains(QString::fromUtf8(pango_font_description_get_family(font.get())), Qt::CaseInsensitive))
            throw UsageError("the font " + in_quotes(name) + " is not installed; install it, or choose another");
        pango_font_description_set_absolute_size(font.get(), set_size * PANGO_SCALE);
        pango_layout_set_font_description(layout_.get(), font.get());
        font_ = name;
    }

    [[noreturn]] void refuse_unknown_character() const {
        const Owned<PangoLayout, g_object_unref> probe(pango_layout_copy(layout_.get()));
        const auto is_unknown = [&](char32_t code) {
            pango_layout_set_text(probe.get(), QString::fromUcs4(&code, 1).toUtf8().constData(), -1);
            return pango_layout_get_unknown_glyphs_count(probe.get()) > 0;
        };
        const std::u32string codes = QString::fromUtf8(pango_layout_get_text(layout_.get())).toStdU32String();
        const auto found = std::ranges::find_if(codes, is_unknown);
        if (found == codes.end()) throw UsageError("no installed font has all of its characters");
        throw UsageError(
            "no installed font has the character " + in_quotes(QString::fromUcs4(&*found, 1).toStdString()) +
            QString::asprintf(" (U+%04X); install one for its script", static_cast<unsigned>(*found)).toStdString());
    }

    Owned<PangoFontMap, g_object_unref> fonts_;
    Owned<PangoLayout, g_object_unref> layout_;
    std::optional<std::string> font_;
    PangoRectangle lines_{};
};

Point whole_size(Point half, double pixels) {
    return {std::ceil(2 * half.x * pixels / set_size), std::ceil(2 * half.y * pixels / set_size)};
}

}  // namespace

Point measure_lettering(const Lettering& lettering) {
    Typesetter& typesetter = Typesetter::shared();
    const std::scoped_lock lock(typesetter.mutex);
    return whole_size(typesetter.set(lettering), lettering.pixels);
}

std::shared_ptr<const Stamp> write_lettering(const Lettering& lettering) {
    constexpr size_t most_kept = 32;
    constexpr size_t most_kept_bytes = size_t{256} << 20U;
    Typesetter& typesetter = Typesetter::shared();
    const std::scoped_lock lock(typesetter.mutex);
    auto& written = typesetter.written;
    size_t bytes = 0;
    for (const auto& [words, stamp] : written) {
        if (words == lettering) return stamp;
        bytes += stamp->table().count * sizeof(float);
    }
    if (bytes > most_kept_bytes) written.clear();
    if (written.size() == most_kept) written.pop_back();
    const auto [width, height] = whole_size(typesetter.set(lettering), lettering.pixels);
    const Picture picture =
        from_qimage(typesetter.draw(lettering, {static_cast<int>(width), static_cast<int>(height)}));
    return written.emplace_front(lettering, std::make_shared<const Stamp>(picture.image.view())).second;
}

QStringList font_families() {
    Typesetter& typesetter = Typesetter::shared();
    const std::scoped_lock lock(typesetter.mutex);
    return typesetter.families();
}

}  // namespace warpshop
