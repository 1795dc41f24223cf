#pragma once

#include <QColor>
#include <QIcon>

/// Neutral greys, so that nothing around the picture shifts how its colours look.
namespace warpshop::theme {

inline constexpr QColor canvas{0x18, 0x18, 0x18};
inline constexpr QColor well{0x1d, 0x1d, 0x1d};
inline constexpr QColor panel{0x26, 0x26, 0x26};
inline constexpr QColor raised{0x34, 0x34, 0x34};
inline constexpr QColor line{0x42, 0x42, 0x42};
inline constexpr QColor text{0xe2, 0xe2, 0xe2};
inline constexpr QColor muted{0x9c, 0x9c, 0x9c};
inline constexpr QColor disabled{0x68, 0x68, 0x68};
inline constexpr QColor accent{0xe8, 0xa8, 0x4c};
inline constexpr QColor problem{0xf0, 0x80, 0x74};

/// Sets the application's style, palette and icon.
void apply();

/// resources/icons/NAME.svg, sharp at any scale.
QIcon icon(const char* name);

}  // namespace warpshop::theme
