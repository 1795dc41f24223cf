#pragma once

#include "app/files/picture.h"
#include "gpu/core/stack.h"
#include "gpu/present/view.h"

/// Pictures whose samples are measurements, as a microscope's are.
namespace warpshop {

/// Of a host picture's colours, without the darkest and the brightest thousandth, so that a hot pixel does not count.
/// It comes from about 100,000 pixels.
ValueRange bulk_of(const ImageView& picture);
/// Some of the picture's rows, which are all that `bulk_of` needs.
ImageView sampled_rows(const ImageView& picture);

/// Whether the values use so little of full scale, or pass it so far, that the picture would look blank.
bool needs_display_range(const ImageView& picture, const Metadata& metadata);

/// The stack for this picture. Levels are fractions of full scale, but floats that are measurements have none; between
/// those and integers, a level keeps the value that it was given.
Stack with_levels_for(Stack stack, const ImageView& picture, const Origin& origin);

/// Of the resolution. Otherwise it is a wish for the size of a print, which a resize leaves as it is.
bool measures_the_subject(const Metadata& metadata);

/// The size of a pixel on the subject.
struct PixelScale {
    double width;
    double height;
    QString unit;
};

/// Nothing unless the file states it: for ImageJ, in OME-XML, or as a resolution that is too fine for a print.
std::optional<PixelScale> pixel_scale(const Metadata& metadata);

}  // namespace warpshop
