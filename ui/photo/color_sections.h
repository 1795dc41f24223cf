#pragma once

#include "ui/photo/section.h"

namespace warpshop {

Section* make_mixer_section(const Workspace& workspace);
Section* make_grading_section(const Workspace& workspace);

}  // namespace warpshop
