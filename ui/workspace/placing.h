#pragma once

#include <QImage>

#include "ui/workspace/workspace.h"

namespace warpshop {

/// Asks which of the two is to be done with a picture that has been pasted or dropped on an open one.
void ask_to_place(QWidget* parent, const std::function<void()>& place, const std::function<void()>& open);

/// Adds an `overlay` of that file, or with no path, of those pixels.
void place_picture(const Workspace& workspace, const QString& path, const QImage& pixels,
                   const std::function<void()>& then);

}  // namespace warpshop
