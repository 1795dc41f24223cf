#pragma once

#include "app/kernels/user_catalogue.h"

/// Files to start from: those of resources/starters, and an outline for any step.
namespace warpshop {

struct Starter {
    /// Such as `swirl`; a textbook variant's copy is named after its filter and itself, as `box-naive`.
    QString name;
    KernelFile file;
};

std::vector<Starter> all_starters();
std::vector<Starter> filter_starters();
/// Those of the step's filter that take its input's format, and last an outline.
std::vector<Starter> variant_starters(const Step& step, const ImageInfo& input);

/// Writes it into the folder, under a name and an id that are not in use, and gives the path. Throws Error.
QString install_starter(const Starter& starter, const QString& folder);

}  // namespace warpshop
