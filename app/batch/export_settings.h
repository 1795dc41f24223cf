#pragma once

#include <functional>
#include <map>

#include "app/batch/batch.h"

namespace warpshop {

/// One choice on how results are delivered. Its key is the command line's option, and its name in a preset.
struct ExportSetting {
    std::string key;
    /// As the help shows it; empty for a switch, whose value is `on`.
    std::string takes;
    std::string help;
    /// Throws UsageError.
    std::function<void(BatchRequest&, const std::string&)> set;
    std::function<std::string(const BatchRequest&)> get;
    /// `apply` is told its file's name, and has no use for it.
    bool is_for_many = false;
};

const std::vector<ExportSetting>& export_settings();

/// By key.
using ExportValues = std::map<std::string, std::string>;

/// Throws UsageError.
BatchRequest with_values(BatchRequest request, const ExportValues& values);
/// Those that are not the defaults.
ExportValues values_of(const BatchRequest& request);

/// Finds before any picture is read what would stop them all. Throws UsageError.
void check_export(const BatchRequest& request);

}  // namespace warpshop
