#include "app/select/outlines.h"

#include <mutex>

#include "app/files/load.h"
#include "app/select/model_file.h"

namespace warpshop {

std::unique_ptr<sam::Finder> open_finder(const EngineOptions& options) {
    return std::make_unique<sam::Finder>([] { return sam::read_safetensors(selecting_model().read()); }, options);
}

void find_outlines(Stack& stack, const Picture& picture, Engine& engine, const std::stop_token& stop) {
    if (!sam::lacks_outlines(stack.steps)) return;
    const ImageInfo& source = picture.image.info();
    Image decoded;
    if (picture.deferred) {
        decoded = decode_deferred(*picture.deferred, stop);
        decoded.set_colors(source.colors);
    }
    const sam::Sight sight(source, picture.metadata.origin.capture);
    const Image view = engine.apply(picture.deferred ? decoded : picture.image, sight.stack, stop);

    // The model takes all cores and 400 MB, so a batch's workers take turns.
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    const bool has_gpu = engine.processor() == Processor::cuda;
    const auto finder =
        open_finder({{has_gpu ? DeviceChoice::Kind::automatic : DeviceChoice::Kind::cpu, engine.backend().index()}});
    finder->see(view, sight.frame, stop);
    sam::find_outlines(stack.steps, *finder);
}

}  // namespace warpshop
