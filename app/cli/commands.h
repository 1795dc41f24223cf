#pragma once

#include "app/batch/export_settings.h"

/// What each subcommand does once its arguments are read. Each returns the exit status, or throws.
namespace warpshop {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_usage = 2;

/// The options that `apply` and `batch` share.
struct TreatmentArguments {
    QString recipe;
    QStringList presets;
    /// They override the recipe's and the presets'.
    ExportValues values;

    /// Its steps are those of `-f`, which follow the recipe's and the presets'.
    Treatment treatment;
};

struct ApplyArguments : TreatmentArguments {
    /// If empty, the recipe's source.
    QString input;
    QString output;
    bool verbose = false;
};

struct BatchArguments : TreatmentArguments {
    /// But for its treatment.
    BatchRequest request;
    QStringList exports;
};

struct CompareArguments {
    QString first;
    QString second;
    uint64_t max_pixels = default_max_pixels;
};

int apply(const ApplyArguments& arguments);
int batch(const BatchArguments& arguments);
int compare(const CompareArguments& arguments);
int fetch_model();
int print_devices();
int print_formats();
int print_presets();

}  // namespace warpshop
