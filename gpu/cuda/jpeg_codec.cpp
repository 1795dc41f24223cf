// nvJPEG is loaded at run time and is no build dependency, so the few values of its interface are stated here.

#include "gpu/cuda/jpeg_codec.h"

#include <dlfcn.h>

#include <map>
#include <mutex>

#include "gpu/core/error.h"
#include "gpu/cuda/context.h"

namespace warpshop::cuda {
namespace {

namespace nvjpeg {

/// Kernels do the Huffman decoding too. The hardware decoders of data-centre cards are faster only when they are given
/// many files in one call, and a GeForce card has none.
constexpr int gpu_hybrid = 2;
enum Format : int { luma = 2, interleaved_rgb = 5 };
enum Chroma : int { full_chroma = 0, half_chroma = 2, no_chroma = 6 };
/// Otherwise each chroma sample is repeated, where libjpeg interpolates.
constexpr unsigned interpolates_chroma = 1U << 5U;

struct Planes {
    explicit Planes(const ImageView& image) : data{image.data}, pitch{image.pitch} {}
    std::byte* data[4];
    size_t pitch[4];
};

std::string file_name() { return "libnvjpeg.so." + std::to_string(CUDART_VERSION / 1000); }

/// Never unloaded: its own CUDA runtime cleans up at exit.
void* shared_object() {
    static void* const handle = dlopen(file_name().c_str(), RTLD_LAZY | RTLD_LOCAL);
    return handle;
}

/// The arguments must have the sizes that nvJPEG declares.
template <class... Arguments>
bool succeeds(const std::string& name, Arguments... arguments) {
    void* const function = dlsym(shared_object(), ("nvjpeg" + name).c_str());
    return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

/// Calls `create` with the place for the new object. Null if that fails.
template <class Create>
JpegCodec::Object make(const std::string& kind, const Create& create) {
    void* object = nullptr;
    if (!create(&object)) return nullptr;
    return {object, [kind](void* owned) { succeeds(kind + "Destroy", owned); }};
}

/// It is slow to make, and serves any number of threads.
JpegCodec::Object library_on(int device) {
    static std::mutex mutex;
    static std::map<int, std::weak_ptr<void>> in_use;
    const std::scoped_lock lock(mutex);
    JpegCodec::Object library = in_use[device].lock();
    if (library) return library;
    library = make(
        "", [](void** made) { return succeeds("CreateEx", gpu_hybrid, nullptr, nullptr, interpolates_chroma, made); });
    in_use[device] = library;
    return library;
}

}  // namespace nvjpeg

}  // namespace

std::string nvjpeg_problem() {
    return nvjpeg::shared_object() != nullptr
               ? ""
               : "nvJPEG is not installed (" + nvjpeg::file_name() + " cannot be loaded)";
}

JpegCodec::JpegCodec(Context& gpu)
    : stream_(gpu.stream()), done_(make_event(cudaEventBlockingSync | cudaEventDisableTiming)) {
    using namespace nvjpeg;
    library_ = library_on(gpu.device());
    if (!library_) return;
    void* const library = library_.get();
    const auto make_with = [&](const std::string& kind, auto... arguments) {
        return make(kind, [&](void** made) { return succeeds(kind + "Create", library, arguments..., made); });
    };
    const auto make_on_stream = [&](const std::string& kind) {
        return make(kind, [&](void** made) { return succeeds(kind + "Create", library, made, stream_); });
    };
    parsed_file_ = make_with("JpegStream");
    decoding_ = make_with("DecodeParams");
    encoding_ = make_on_stream("EncoderParams");
    encoder_ = make_on_stream("EncoderState");
    pinned_buffer_ = make_with("BufferPinned", nullptr);
    device_buffer_ = make_with("BufferDevice", nullptr);
    decoder_ = make_with("Decoder", gpu_hybrid);
    if (!parsed_file_ || !decoding_ || !pinned_buffer_ || !device_buffer_ || !decoder_) return;
    Object state =
        make("JpegState", [&](void** made) { return succeeds("DecoderStateCreate", library, decoder_.get(), made); });
    if (state && succeeds("StateAttachPinnedBuffer", state.get(), pinned_buffer_.get()) &&
        succeeds("StateAttachDeviceBuffer", state.get(), device_buffer_.get())) {
        decoder_state_ = std::move(state);
    }
}

bool JpegCodec::decode(std::span<const std::byte> file, const ImageView& packed) {
    using namespace nvjpeg;
    void* const library = library_.get();
    void* const parsed = parsed_file_.get();
    void* const decoding = decoding_.get();
    if (!decoder_state_ || !succeeds("JpegStreamParse", library, file.data(), file.size(), 0, 0, parsed) ||
        !succeeds("DecodeParamsSetOutputFormat", decoding, packed.info.is_gray() ? luma : interleaved_rgb)) {
        return false;
    }
    Planes planes(packed);
    void* const decoder = decoder_.get();
    void* const state = decoder_state_.get();
    return succeeds("DecodeJpegHost", library, decoder, state, decoding, parsed) &&
           succeeds("DecodeJpegTransferToDevice", library, decoder, state, parsed, stream_) &&
           succeeds("DecodeJpegDevice", library, decoder, state, &planes, stream_);
}

std::vector<std::byte> JpegCodec::encode(const ImageView& packed, JpegSettings settings) {
    using namespace nvjpeg;
    void* const library = library_.get();
    void* const encoder = encoder_.get();
    void* const encoding = encoding_.get();
    const ImageInfo& info = packed.info;
    const Planes planes(packed);
    const Chroma sampling = info.is_gray() ? no_chroma : settings.halves_chroma ? half_chroma : full_chroma;
    const bool started =
        encoder != nullptr && succeeds("EncoderParamsSetQuality", encoding, settings.quality, stream_) &&
        succeeds("EncoderParamsSetSamplingFactors", encoding, sampling, stream_) &&
        (info.is_gray()
             ? succeeds("EncodeYUV", library, encoder, encoding, &planes, sampling, info.width, info.height, stream_)
             : succeeds("EncodeImage", library, encoder, encoding, &planes, interleaved_rgb, info.width, info.height,
                        stream_));
    wait();
    size_t size = 0;
    if (!started || !succeeds("EncodeRetrieveBitstream", library, encoder, nullptr, &size, stream_)) return {};
    std::vector<std::byte> file(size);
    const bool retrieved = succeeds("EncodeRetrieveBitstream", library, encoder, file.data(), &size, stream_);
    wait();
    file.resize(retrieved ? size : 0);
    return file;
}

void JpegCodec::wait() const {
    check(cudaEventRecord(done_.get(), stream_), "wait for nvJPEG");
    check(cudaEventSynchronize(done_.get()), "wait for nvJPEG");
}

}  // namespace warpshop::cuda
