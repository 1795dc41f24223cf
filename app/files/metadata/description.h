#pragma once

#include "app/files/metadata/revision.h"

/// A TIFF's description is a caption, or data that a program reads to learn the picture's shape and scale.
namespace warpshop {

bool is_imagej_description(const QByteArray& description);
/// Whether ImageJ says that there are more pictures than one.
bool describes_a_stack(const QByteArray& description);
bool is_for_programs(const QByteArray& description);

/// What is still true of the saved picture; perhaps nothing.
QByteArray revise_description(const QByteArray& description, const Revision& revision);

}  // namespace warpshop
