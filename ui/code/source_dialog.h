#pragma once

#include <QStringList>

#include "gpu/core/filter.h"

class QWidget;

namespace warpshop {

/// The variant's source, then the files that it includes or names, and theirs in turn. Relative to gpu/filters.
QStringList source_files(const Variant& variant);
/// Those files, one at a time, under the variant's sentence. Any other built-in variant can be chosen there.
void show_source(QWidget* parent, const FilterPointer& filter, const std::string& variant);

}  // namespace warpshop
