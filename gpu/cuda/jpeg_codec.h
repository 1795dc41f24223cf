#pragma once

#include <memory>

#include "gpu/cuda/handles.h"
#include "gpu/cuda/jpeg.h"

namespace warpshop::cuda {

/// nvJPEG's state for one stream. A colour picture here has three samples a pixel, at the start of each row.
class JpegCodec {
public:
    /// Throws DeviceError.
    explicit JpegCodec(Context& gpu);

    /// Only starts the work. False if nvJPEG does not take the file.
    bool decode(std::span<const std::byte> file, const ImageView& packed);
    std::vector<std::byte> encode(const ImageView& packed, JpegSettings settings);
    /// For the stream, and asleep, since a batch needs the core.
    void wait() const;

    /// One of nvJPEG's objects.
    using Object = std::shared_ptr<void>;

private:
    cudaStream_t stream_;
    Event done_;
    Object library_;
    Object parsed_file_;
    Object decoding_;
    Object pinned_buffer_;
    Object device_buffer_;
    Object decoder_;
    /// Null if any of the above could not be made.
    Object decoder_state_;
    Object encoding_;
    Object encoder_;
};

}  // namespace warpshop::cuda
