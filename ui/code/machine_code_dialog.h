#pragma once

#include "app/kernels/user_code.h"

class QWidget;

namespace warpshop {

/// Shows the PTX and the SASS that the code becomes for this step, on a card of that architecture.
void show_machine_code(QWidget* parent, const UserCodePointer& code, const Step& step, int architecture);

}  // namespace warpshop
