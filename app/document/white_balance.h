#pragma once

#include "gpu/core/image_view.h"

namespace warpshop {

class Document;

/// The first `exposure` step that acts on the whole picture, or the place after the last step.
int white_balance_step(const Document& document);

/// Sets that step, or adds it, so that the mean of these samples of its input turns gray. Throws UsageError.
void balance_white(Document& document, const ImageView& samples);

}  // namespace warpshop
