#pragma once

#include "app/files/save.h"
#include "gpu/core/step.h"

namespace warpshop {

/// A `warpshop-cli apply` line for a POSIX shell. `device` is `cpu`, `cuda` or `cuda:N`.
/// Steps that are switched off, and options at their defaults, are left out.
QString apply_command(const QString& input, const QString& output, const std::vector<Step>& steps,
                      const QString& device, const SaveOptions& options = {});

/// The text as one word of a POSIX shell.
QString shell_word(const QString& text);

}  // namespace warpshop
