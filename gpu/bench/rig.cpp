#include "gpu/bench/rig.h"

#include <algorithm>

#include "gpu/bench/stopwatch.h"

namespace warpshop {
namespace {

/// Whether it allocated.
bool reserve(Backend& backend, Buffer& buffer, size_t& capacity, size_t bytes) {
    if (bytes <= capacity) return false;
    capacity = 0;
    buffer.reset();
    buffer = backend.allocate(bytes);
    capacity = bytes;
    return true;
}

}  // namespace

void Rig::prepare(const ImageInfo& output) {
    output_ = {nullptr, backend_->pitch(output), output};
    reserve(*backend_, output_buffer_, output_capacity_, std::max(output_.pitch * output.height, copy_bytes()));
    output_.data = output_buffer_.get();

    const size_t pitch = backend_->pitch(picture_.info);
    const size_t picture_bytes = pitch * picture_.info.height;
    if (!reserve(*backend_, input_buffer_, input_capacity_, std::max(picture_bytes, copy_bytes()))) return;
    input_ = {input_buffer_.get(), pitch, picture_.info};
    if (copy_bytes() > picture_bytes) {
        // Host pages that were never written are all one page, which the copy would read too fast.
        backend_->copy(output_.data, input_.data, copy_bytes());
        backend_->finish();
    }
    const auto upload = [this] { backend_->upload(picture_, input_); };
    upload();
    // The first transfer also sets up the driver's staging buffers.
    if (backend_->processor() == Processor::cuda) upload_milliseconds_ = milliseconds_of(upload);
}

size_t Rig::copy_bytes() const {
    // A device copy that ends within a page takes 2 µs longer on an H100, enough for a filter to seem faster than it.
    constexpr size_t page = 4096;
    const size_t bytes = (picture_.info.bytes() + output_.info.bytes()) / 2;
    return bytes < page ? bytes : bytes - bytes % page;
}

OutputCheck Rig::check(const Entrant& entrant, Baseline& baseline, const std::stop_token& stop, Watch* watch) const {
    const ImageView result = baseline.spoiled();
    backend_->upload(result, output_);
    backend_->start(*entrant.variant, {.input = input_,
                                       .output = output_,
                                       .step = entrant.step,
                                       .stop = stop,
                                       .output_is_poisoned = true,
                                       .watch = watch});
    backend_->finish();
    const double download = milliseconds_of([&] { backend_->download(output_, result); });
    return {baseline.check(entrant, result), download};
}

Contender Rig::contender(const Entrant& entrant, const std::stop_token& stop) const {
    return {backend_, [this, &entrant, stop] {
                backend_->run(entrant.step, *entrant.variant, input_, output_, stop);
                return backend_->finish().back();
            }};
}

Contender Rig::copy() const {
    return {backend_, [this] {
                backend_->copy(input_.data, output_.data, copy_bytes());
                return backend_->finish().back();
            }};
}

}  // namespace warpshop
