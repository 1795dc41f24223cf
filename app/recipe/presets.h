#pragma once

#include <QStringList>

#include "app/files/save_options.h"
#include "gpu/core/stack.h"

namespace warpshop {

/// Named steps. Each is kept as a recipe with no source.
struct Preset {
    QString name;
    Stack stack;
    bool built_in = false;
    Strip strip = Strip::none;
};

struct PresetList {
    /// The built-in ones and then the user's, each by name.
    std::vector<Preset> presets;
    /// A message for each of the user's files that cannot be read.
    QStringList problems;
};

/// `warpshop/presets` in the user's data folder, for the window and the command line alike.
QString user_preset_folder();

PresetList list_presets(const QString& folder = user_preset_folder());
/// Ignores case. Throws UsageError, listing the presets there are.
Preset find_preset(const QString& name, const QString& folder = user_preset_folder());
/// Replaces the user's preset of that name. Throws UsageError for an empty or built-in name, or Error.
void save_preset(const QString& name, const Stack& stack, const QString& folder = user_preset_folder());
/// Removes one of the user's. Throws Error.
void remove_preset(const QString& name, const QString& folder = user_preset_folder());

}  // namespace warpshop
