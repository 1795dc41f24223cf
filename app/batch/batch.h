#pragma once

#include "app/batch/picture_job.h"
#include "app/batch/treatment.h"

namespace warpshop {

struct BatchRequest {
    /// Files, or folders of them.
    QStringList inputs = {};
    /// Made if it is missing.
    QString output_folder = {};
    /// Such as `png`. If empty, each file keeps its own, or takes `png` where that cannot be saved.
    QString extension = {};
    /// Without it, a file whose output exists fails, and the others go on.
    bool overwrite = false;
    Treatment treatment = {};
    /// Sub-folders are taken too, and mirrored in the output.
    bool recursive = false;
    std::optional<OpenPicture> open = {};
    /// Without it only the open picture has edits to apply, as in a window that keeps no sidecars.
    bool applies_sidecars = true;
    /// A template for the results' names; see NameTemplate. Empty keeps each picture's.
    QString name = {};
    /// Pictures with fewer stars are left out.
    int min_rating = 0;
    /// Each kept version is written too, with its name after the picture's.
    bool with_versions = false;
    /// Folders that hold results too, and so no inputs.
    QStringList other_outputs = {};
};

struct BatchItem {
    QString input;
    QString output;
    /// Another input would have got the same name.
    bool is_renamed = false;
    /// The file of the version that it shows, if it is one.
    QString version = {};
};

/// How one file ended.
struct BatchReport {
    BatchItem item = {};
    /// Names the file and the cause; empty if the output was written.
    QString error = {};
    QStringList warnings = {};
    /// Files that have ended, this one included.
    int finished = 0;
    int total = 0;
};

struct BatchSummary {
    int written = 0;
    int failed = 0;
    /// Files left undone by a stop.
    int cancelled = 0;
};

/// Each input's output; writes nothing. Names that would clash are made to differ.
/// Throws UsageError where an output is an input, or a link to another output.
std::vector<BatchItem> plan_batch(const BatchRequest& request);

/// Decodes, filters and encodes several files at once, in bounded memory, and returns when all have ended.
/// `report` is called once a file, on any thread but never on two at once. A stop leaves no partial file.
/// Throws before anything is written: as plan_batch does, DeviceError, or Error for the folder.
BatchSummary run_batch(const BatchRequest& request, const std::function<void(const BatchReport&)>& report,
                       const std::stop_token& stop = {});

/// One after another, counted as one. All are planned before anything is written.
BatchSummary run_batches(const std::vector<BatchRequest>& requests,
                         const std::function<void(const BatchReport&)>& report, const std::stop_token& stop = {});

}  // namespace warpshop
