#pragma once

#include <QImage>

namespace warpshop {

/// A mountain lake at dusk, 3:2, computed from noise. Every width shows the same scene.
QImage paint_sample(int width);

}  // namespace warpshop
