#pragma once

#include <functional>

#include "app/document/look_parts.h"

class QWidget;

namespace warpshop {

/// Returns at once, and calls back only if the user agrees.
void ask_look_parts(QWidget* parent, const std::function<void(const LookParts&)>& then);

}  // namespace warpshop
