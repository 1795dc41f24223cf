#pragma once

#include <QRect>
#include <optional>
#include <span>
#include <string>

#include "gpu/filters/perspective/keystone.h"

namespace warpshop {

class Document;

/// A picture has one geometry: a perspective, a straightening and a crop, in that order, after all else that moves
/// pixels. These are their places in the stack, or -1.
struct Framing {
    int perspective = -1;
    int straightening = -1;
    int crop = -1;

    static Framing of(std::span<const Step> steps);
    /// Of the first that there is, or else where it would go.
    int start(std::span<const Step> steps) const;
};

using filters::perspective::Upright;

Upright upright_of(std::span<const Step> steps);

// Each of these is one entry in the history, and throws UsageError. A crop keeps its ratio and its subject, and its
// size as far as there is room.

void set_upright(Document& document, const Upright& upright, const QString& description);
/// Turns further, counter-clockwise.
void straighten(Document& document, double degrees);
/// In pixels of the picture without its crop.
void crop_to(Document& document, const QRect& rectangle);
/// Changes any crop step where it stands. The rectangle is in pixels of that step's input.
void set_crop(Document& document, int index, const QRect& rectangle);
/// Counter-clockwise and exact.
void turn_quarters(Document& document, int quarters);
/// `horizontal` or `vertical`.
void flip_picture(Document& document, const std::string& axis);
/// Takes the three steps away.
void reset_framing(Document& document);

/// Width over height, from `3:2`, `8,5 × 11` or `1.5`. Nothing unless it lies between 1:100 and 100:1.
std::optional<double> parse_ratio(const QString& text);

}  // namespace warpshop
