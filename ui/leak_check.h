#pragma once

namespace warpshop {

/// Under AddressSanitizer, checks for leaks now and not at exit. Call it last, but while the application object lives:
/// its end unloads the OpenGL driver, whose globals would then count as leaked.
void check_for_leaks();

}  // namespace warpshop
