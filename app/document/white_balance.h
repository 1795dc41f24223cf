#pragma once

#include "gpu/core/image_view.h"
#include "gpu/core/step.h"

namespace warpshop {

class Document;

/// The step whose input is sampled. In a RAW that is the one after `develop`. Elsewhere it is the first `exposure` that
/// acts on the whole picture, or the place after the last step.
int white_balance_step(const Document& document);

/// Sets `develop`, or sets or adds that step, so that the mean of these samples of its input turns gray. Throws
/// UsageError.
void balance_white(Document& document, const ImageView& samples);

/// For a RAW's `develop`. A named white replaces the numbers, and a number keeps the rest of the white as it shows.
Step with_development_value(Step step, std::string_view id, const Value& value);

}  // namespace warpshop
