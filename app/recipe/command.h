#pragma once

#include "app/files/save.h"
#include "gpu/core/stack.h"

namespace warpshop {

/// A `warpshop-cli apply` line for a POSIX shell. `device` is `cpu`, `cuda` or `cuda:N`.
/// Steps that are switched off, and options at their defaults, are left out. Masks, and a `lens` or `look` that is off,
/// make it several lines, which give the steps as a recipe on standard input.
QString apply_command(const QString& input, const QString& output, const Stack& stack, const QString& device,
                      const SaveOptions& options = {});

/// ` -f STEP` for each step that is switched on, without its mask, and ` --precision file` where that is set.
QString stack_options(const Stack& stack);
bool has_masks(const Stack& stack);

/// The text as one word of a POSIX shell.
QString shell_word(const QString& text);

}  // namespace warpshop
