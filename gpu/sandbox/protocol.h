#pragma once

#include "gpu/core/backend.h"
#include "gpu/core/watch.h"
#include "gpu/sandbox/program.h"

/// What parent and child say to each other. Both are the same build, so plain structs travel as bytes.
namespace warpshop::sandbox {

/// The child finds its socket, and the host memory that it shares, under these numbers.
inline constexpr int child_socket = 3;
inline constexpr int child_memory = 4;

using Text = std::array<char, 512>;
Text to_text(std::string_view words);

/// A picture in the shared memory.
struct Plane {
    size_t offset = 0;
    size_t pitch = 0;
    int width = 0;
    int height = 0;
    int pixel_bytes = 0;
    PixelFormat format = PixelFormat::rgba8;
    bool has_alpha = false;

    size_t row_bytes() const { return static_cast<size_t>(width) * pixel_bytes; }
    size_t end() const { return offset + pitch * height; }
};

Plane plane_of(const ImageInfo& info, size_t offset, size_t pitch);

/// A plane as users' code is given it. It matches `Image` in resources/prelude/common.h.
struct PlaneArgument {
    PlaneArgument(const Plane& plane, std::byte* base)
        : data(base + plane.offset),
          pitch(plane.pitch),
          width(plane.width),
          height(plane.height),
          format(static_cast<int>(plane.format)),
          has_alpha(plane.has_alpha) {}

    std::byte* data;
    size_t pitch;
    int width;
    int height;
    int format;
    bool has_alpha;
    uint64_t texture = 0;
};

struct Launch {
    Text symbol = {};
    std::array<unsigned, 2> grid = {};
    std::array<unsigned, 2> block = {};
    unsigned shared_bytes = 0;
};

using ParameterBytes = std::array<std::byte, most_parameter_bytes>;
/// The step's values, laid out as `parameters_struct` declares them.
ParameterBytes pack_parameters(const Step& step, const ImageInfo& input);
/// The C++ for `struct Parameters`. Throws UsageError if it would be too large.
std::string parameters_struct(const Filter& filter);

struct Order {
    /// `load` is followed by `bytes` of code. `share` maps `bytes` of memory, or with 0 lets go of it. A `run` on a GPU
    /// uses the first `bytes` of that.
    enum class Verb { load, share, run };
    Verb verb = Verb::run;
    size_t bytes = 0;
    /// Of the card's memory; without it, the memory is `child_memory`.
    std::optional<std::array<char, 64>> memory_handle = {};

    /// Counts the loads.
    size_t program = 0;
    size_t launch_count = 0;
    std::array<Launch, most_launches> launches = {};
    /// The input, then what each launch writes.
    std::array<Plane, most_launches + 1> planes = {};
    ParameterBytes parameters = {};
    /// Set if the run is a sample of a race.
    std::optional<CacheState> cache = {};
    TextureFilter texture = TextureFilter::none;
    /// Set if the program watches its shared memory, which it first fills with this.
    std::optional<uint8_t> filling = {};
    /// On the CPU a run makes only these rows.
    int first_row = 0;
    int end_row = 0;
};

struct KernelFacts {
    int registers = 0;
    size_t shared_bytes = 0;
    size_t local_bytes = 0;
    int blocks_per_multiprocessor = 0;
};

struct Reply {
    /// After `fault` and `failure` the child ends. A `fault` is the kernel's doing.
    enum class Outcome { done, refusal, fault, failure };
    Outcome outcome = Outcome::done;
    Text message = {};
    std::array<KernelFacts, most_launches> facts = {};
    std::array<double, most_launches> milliseconds = {};
    SharedFindings findings = {};
};

/// Both give false once the other side has gone.
bool send_all(int socket, std::span<const std::byte> bytes);
bool receive_all(int socket, std::span<std::byte> bytes);

/// The child's side on one processor. Its functions throw UsageError, KernelFault or any other Error.
class Runner {
public:
    virtual ~Runner() = default;
    virtual void load(const std::string& code) = 0;
    virtual void share(const Order& order) = 0;
    virtual Reply run(const Order& order) = 0;
};

std::unique_ptr<Runner> open_cpu_runner();

/// The `main` of the child, which `warpshop-cli sandbox` is. The parent is told what `open_runner` throws.
int serve(const std::function<std::unique_ptr<Runner>()>& open_runner);

}  // namespace warpshop::sandbox
