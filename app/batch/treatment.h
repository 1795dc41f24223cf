#pragma once

#include "app/batch/finish.h"
#include "app/files/load.h"
#include "app/files/save.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// Where JPEG is decoded and encoded: by libjpeg, or by nvJPEG wherever that takes the file.
enum class Codec { cpu, gpu };

/// What becomes of the edits in a picture's sidecar. With `unstated` they are left out too, but a picture whose edits
/// hide something is refused.
enum class OwnEdits { unstated, applied, ignored };

/// What is done to each picture.
struct Treatment {
    /// A variant that the device cannot run fails the job.
    Stack stack = {};
    SaveOptions save = {};
    /// Its limit on pixels holds for the files too.
    EngineOptions engine = {};
    /// They come before `stack`.
    OwnEdits edits = OwnEdits::unstated;
    /// The file that `stack` begins with. For the picture whose sidecar that is, it counts as its edits, applied once.
    QString recipe = {};
    /// On the command line, where messages name flags. As its user does not see the picture, a hard link whose edits
    /// may lie in another folder is refused.
    bool is_typed = false;
    /// Overrides that of the stack and the edits.
    std::optional<Precision> precision = {};
    /// The result is shrunk to it; 0 keeps its size.
    int long_edge = 0;
    Codec codec = Codec::cpu;
    Sharpening sharpening = Sharpening::none;
    Watermark watermark = {};
    /// The file of a kept version, which counts in place of the picture's sidecar.
    QString version = {};
};

/// All that one picture goes through: its own edits, the treatment's steps, and the size, depth and finish that are
/// asked for.
/// Throws UsageError.
Stack whole_stack(const Treatment& treatment, const Stack& own_edits, const ImageInfo& source,
                  const std::shared_ptr<const Capture>& capture = {});

/// The treatment's options, with `auto` turned into `cpu` where that ends the job before CUDA would.
EngineOptions soonest_engine(const Treatment& treatment, const Stack& stack, const ImageInfo& source, size_t pictures,
                             const std::stop_token& stop);

/// A warning if the treatment asks for nvJPEG and does not get it; else nothing.
QString codec_warning(const Treatment& treatment, const Engine& engine);

/// Throws DeviceError, naming the step, if one that is enabled asks for a variant that the engine cannot run.
void require_variants(const std::vector<Step>& steps, const Engine& engine);

}  // namespace warpshop
