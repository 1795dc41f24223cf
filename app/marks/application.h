#pragma once

namespace warpshop {

/// Gives the engine the codecs and the fonts for `overlay` and `text`. Every program calls it as it starts.
void lend_codecs_and_fonts();

}  // namespace warpshop
