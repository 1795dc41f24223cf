#pragma once

#include "app/batch/export_settings.h"

namespace warpshop {

/// A named way to deliver pictures.
struct ExportPreset {
    QString name;
    ExportValues values;
    /// Why the user's file for it cannot be read.
    QString problem = {};

    /// The request with these values, into a folder of the preset's name within its own. Throws UsageError.
    BatchRequest applied_to(BatchRequest request) const;
};

/// The built-in ones, and those in `warpshop/exports` in the user's data folder, which go before one of the same name.
std::vector<ExportPreset> export_presets();
/// Ignores case. Throws UsageError, listing those there are.
ExportPreset find_export_preset(const QString& name);
/// Throws Error.
void save_export_preset(const ExportPreset& preset);
/// A built-in one goes back to what it was. Throws Error.
void remove_export_preset(const QString& name);

}  // namespace warpshop
