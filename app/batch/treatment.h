#pragma once

#include "app/files/load.h"
#include "app/files/save.h"
#include "app/recipe/sidecar.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// Where JPEG is decoded and encoded: by libjpeg, or by nvJPEG wherever that takes the file.
enum class Codec { cpu, gpu };

/// What is done to each picture.
struct Treatment {
    /// A variant that the device cannot run fails the job.
    Stack stack = {};
    SaveOptions save = {};
    /// Its limit on pixels holds for the files too.
    EngineOptions engine = {};
    /// Each picture's own edits come before `stack`.
    bool edits = false;
    /// Overrides that of the stack and the edits.
    std::optional<Precision> precision = {};
    /// The result is shrunk to it; 0 keeps its size.
    int long_edge = 0;
    Codec codec = Codec::cpu;
};

/// All that one picture goes through: its own edits, the treatment's steps, and the size and depth that are asked for.
/// Throws UsageError.
Stack whole_stack(const Treatment& treatment, const Stack& own_edits, const ImageInfo& source);

/// Throws Error if the picture, whose hash is given, may hold the sidecar's edits already.
void refuse_stale_edits(const Sidecar& sidecar, const QString& sha256);

/// The treatment's options, with `auto` turned into `cpu` where that ends the job before CUDA would.
EngineOptions soonest_engine(const Treatment& treatment, const Stack& stack, const ImageInfo& source, size_t pictures,
                             const std::stop_token& stop);

/// A warning if the treatment asks for nvJPEG and does not get it; else nothing.
QString codec_warning(const Treatment& treatment, const Engine& engine);

/// Throws DeviceError, naming the step, if one that is enabled asks for a variant that the engine cannot run.
void require_variants(const std::vector<Step>& steps, const Engine& engine);

}  // namespace warpshop
