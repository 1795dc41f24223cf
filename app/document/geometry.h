#pragma once

#include <QRect>
#include <string>

namespace warpshop {

class Document;

// Each acts on the result as it is shown, so each goes at the end of the stack, as one entry in the history.

/// Narrows the last step if that is a crop.
void crop_to(Document& document, const QRect& rectangle);

/// Changes a crop step where it stands. The rectangle is in pixels of that step's input.
void set_crop(Document& document, int index, const QRect& rectangle);
/// Turns counter-clockwise, and keeps the largest rectangle that has no border.
void straighten(Document& document, double degrees);
/// Counter-clockwise and exact. It adds to the last step if that is such a turn.
void turn_quarters(Document& document, int quarters);
/// `horizontal` or `vertical`. It cancels the last step if that is the same flip.
void flip_picture(Document& document, const std::string& axis);

}  // namespace warpshop
