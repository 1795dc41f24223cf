#pragma once

#include "app/files/codecs/reading.h"
#include "app/files/profile.h"

/// Files that hold a scene's light open as linear floats in which 1 is diffuse white.
namespace warpshop {

/// ITU-T H.273's numbers of the two HDR curves.
inline constexpr int pq_transfer = 16;
inline constexpr int hlg_transfer = 18;
inline bool is_hdr_transfer(int transfer) { return transfer == pq_transfer || transfer == hlg_transfer; }

/// Gives the picture a linear profile with these primaries.
void state_linear_light(ColorStatement colors, Metadata& metadata);
/// Gives the picture the colours of these numbers of H.273. What they leave unspecified is sRGB's.
void state_coded_colors(int primaries, int transfer, Reading& reading);
/// In floats. White is 203 cd/m², and HLG is as on a display of 1000, as ITU-R BT.2408 has it.
Image decode_hdr(Image signal, int transfer);
/// From such floats to PQ's signal, in place.
void encode_pq(const ImageView& row);
/// H.273's number for the primaries of an HDR photograph. It is 0 for any other picture, and for unusual primaries.
int hdr_primaries(const Origin& origin);

}  // namespace warpshop
