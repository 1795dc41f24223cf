#include "gpu/cuda/staging.h"

#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/cuda/device.h"

namespace warpshop::cuda {
namespace {

/// Large enough to hide the cost of a call, and small enough to stay in the processor's cache.
constexpr size_t stage_bytes = size_t{4} << 20U;

ImageView band_of(const ImageView& image, int index, int rows) {
    return part_of(image, 0, index * rows, image.info.width, std::min(rows, image.info.height - index * rows));
}

}  // namespace

int Staging::prepare(const ImageInfo& info) {
    if (info.bytes() < 2 * stage_bytes) return 0;
    for (Stage& stage : stages_) {
        if (!stage.memory) stage = {allocate_mapped(stage_bytes), make_event()};
    }
    return static_cast<int>(stage_bytes / info.row_bytes());
}

void Staging::upload(const ImageView& host, const ImageView& resident) {
    const int rows = prepare(host.info);
    if (rows == 0) start_copy(host, resident);
    for (int index = 0; rows > 0 && index < divide_up(host.info.height, rows); ++index) {
        const Stage& stage = stages_[index % 2];
        const ImageView band = band_of(host, index, rows);
        const ImageView staged{stage.memory.get(), band.info.row_bytes(), band.info};
        check(cudaEventSynchronize(stage.moved.get()), "copy a picture");
        copy_pixels(band, staged);
        start_copy(staged, band_of(resident, index, rows));
        check(cudaEventRecord(stage.moved.get(), stream_), "copy a picture");
    }
    finish();
}

void Staging::download(const ImageView& resident, const ImageView& host) {
    const int rows = prepare(host.info);
    if (rows == 0) {
        start_copy(resident, host);
        return finish();
    }
    const int bands = divide_up(host.info.height, rows);
    const auto staged = [&](int index) {
        return ImageView{stages_[index % 2].memory.get(), host.info.row_bytes(), band_of(host, index, rows).info};
    };
    for (int index = 0; index <= bands; ++index) {
        if (index < bands) {
            start_copy(band_of(resident, index, rows), staged(index));
            check(cudaEventRecord(stages_[index % 2].moved.get(), stream_), "copy a picture");
        }
        if (index == 0) continue;
        check(cudaEventSynchronize(stages_[(index - 1) % 2].moved.get()), "copy a picture");
        copy_pixels(staged(index - 1), band_of(host, index - 1, rows));
    }
}

void Staging::start_copy(const ImageView& from, const ImageView& to) const {
    const bool gapless = from.pitch == from.info.row_bytes() && to.pitch == from.pitch;
    check(gapless ? cudaMemcpyAsync(to.data, from.data, from.info.bytes(), cudaMemcpyDefault, stream_)
                  : cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, from.info.row_bytes(), from.info.height,
                                      cudaMemcpyDefault, stream_),
          "copy a picture");
}

void Staging::finish() const { check(cudaStreamSynchronize(stream_), "copy a picture"); }

}  // namespace warpshop::cuda
