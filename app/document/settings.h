#pragma once

#include "app/batch/batch.h"
#include "app/document/document.h"
#include "app/files/load.h"
#include "app/files/save.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// What the editor remembers between runs. A stored value that makes no sense reads as its default.
struct EditorSettings {
    bool use_gpu = true;
    /// 0 means no cap.
    int device_memory_mb = 0;
    int max_megapixels = default_max_pixels / 1'000'000;
    /// An ICC file; empty means sRGB.
    QString monitor_profile = {};
    SaveOptions save = {};
    /// Edits are kept in a file beside their picture.
    bool sidecars = true;
    Layout layout = Layout::lab;

    static EditorSettings load();
    void store() const;

    EngineOptions engine_options() const;
    uint64_t max_pixels() const { return uint64_t{1'000'000} * max_megapixels; }
};

/// What the last export was made with; it holds no inputs and no steps. Its folder is that of this picture's shoot.
BatchRequest last_export(const QString& picture);
void note_export(const BatchRequest& request);

/// Newest first.
QStringList recent_files();
void note_recent_file(const QString& path);
void clear_recent_files();

}  // namespace warpshop
