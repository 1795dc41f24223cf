#include "gpu/cuda/gpu_sandbox.h"

#include <atomic>
#include <bit>
#include <utility>

#include "gpu/core/pixel.h"
#include "gpu/cuda/guards.h"
#include "gpu/cuda/module.h"
#include "gpu/cuda/user_code.h"

namespace warpshop::cuda {
namespace {

using sandbox::Order;
using sandbox::Plane;

/// CUDA packs smaller allocations together, and would share the neighbours with the child too.
constexpr size_t arena_granule = size_t{2} << 20U;
/// A larger picture gets more time in proportion.
constexpr double pixels_in_time_limit = 24e6;
constexpr double seconds_a_byte_through_host = 4e-9;

std::atomic<bool> is_sandboxing = true;

std::span<Plane> planes_of(Order& order) { return std::span(order.planes).first(order.launch_count + 1); }

/// Gives the bytes that the planes take with their guards.
size_t lay_out_planes(Order& order) {
    size_t used = 0;
    for (Plane& plane : planes_of(order)) {
        plane.offset = used + guard_bytes(plane);
        used = round_up<size_t>(plane.end() + guard_bytes(plane), 512);
    }
    return used;
}

std::string place_of(const Damage& damage, const Plane& plane) {
    const auto pitch = static_cast<int64_t>(plane.pitch);
    const auto place = static_cast<int64_t>(damage.first) - static_cast<int64_t>(guard_bytes(plane));
    // Just before the first row is more likely to the left of it than far to the right of the row above.
    const int64_t row = place >= 0 ? place / pitch : -((pitch / 2 - place) / pitch);
    const int64_t in_row = place - row * pitch;
    const int64_t column = (in_row - (in_row < 0 ? plane.pixel_bytes - 1 : 0)) / plane.pixel_bytes;
    return "(" + std::to_string(column) + ", " + std::to_string(row) + ")";
}

std::string describe_stray_writes(const Damage& damage, const Order& order, size_t index) {
    const Plane& plane = order.planes.at(index);
    const char* name = index == 0 ? "input" : index == order.launch_count ? "output" : "scratch picture";
    return "it wrote " + std::to_string(damage.count) + " bytes outside the " + name + " of " +
           std::to_string(plane.width) + " x " + std::to_string(plane.height) + " pixels, first at " +
           place_of(damage, plane);
}

Timing timing_of(const Context& context, const sandbox::Program& program, const Order& order,
                 const sandbox::Reply& reply) {
    Timing timing{Processor::cuda};
    for (size_t index = 0; index < order.launch_count; ++index) {
        const auto& [symbol, grid, block, shared_bytes] = order.launches.at(index);
        LaunchTiming& launch = timing.launches.emplace_back(
            context.describe_launch(program.kernels[index].name, static_cast<int>(block[0] * block[1]),
                                    int64_t{grid[0]} * grid[1], reply.facts.at(index)));
        launch.milliseconds = reply.milliseconds.at(index);
        timing.milliseconds += launch.milliseconds;
    }
    return timing;
}

void run_unguarded(const Job& job, const sandbox::Program& program) {
    Context& context = *job.gpu;
    Order order = order_for(job, program);
    // Offsets from the input's address reach the other buffers too.
    const auto place = [&](Plane& plane, const std::byte* data) {
        plane.offset = std::bit_cast<uintptr_t>(data) - std::bit_cast<uintptr_t>(job.input.data);
    };
    for (size_t index = 1; index < order.launch_count; ++index) {
        place(order.planes.at(index), context.scratch(index, order.planes.at(index).end()));
    }
    place(planes_of(order).back(), job.output.data);
    const Module module(program.code);
    for (size_t index = 0; index < order.launch_count; ++index) {
        module.prepare(context, order.launches.at(index));
        module.launch(context, order, index, job.input.data);
    }
    context.synchronize();
}

}  // namespace

void GpuSandbox::run(const Job& job, const sandbox::ProgramPointer& program) {
    try {
        faults_.attempt(job, program, [&] { run_in_child(job, program); });
    } catch (const KernelFault&) {
        // CUDA then starts in it while the user mends the kernel.
        if (child_ && !child_->is_usable()) restart_child();
        throw;
    }
}

void GpuSandbox::run_in_child(const Job& job, const sandbox::ProgramPointer& program) {
    Order order = order_for(job, *program);
    order.cache = context_.sample_cache;
    const size_t bytes = order.bytes = lay_out_planes(order);
    sandbox::Child& child = prepare_child(bytes);
    order.program = child.load(program);

    const Plane& input = order.planes[0];
    const Plane& output = planes_of(order).back();
    const ImageView output_copy{arena_.get() + output.offset, output.pitch, job.output.info};
    // No byte of it is 0 or 255, which stray writes so often are.
    const auto guard_word = static_cast<uint32_t>((guard_words_() & 0x7E7E7E7EU) | 0x01010101U);
    fill_words(context_, arena_.get(), bytes, guard_word);
    context_.copy_rows(job.input, {arena_.get() + input.offset, input.pitch, job.input.info});
    if (job.output_is_poisoned) {
        context_.copy_rows(job.output, output_copy);
    } else {
        poison_pixels(context_, arena_.get(), output);
    }
    context_.synchronize();

    const double size = std::max(1.0, static_cast<double>(job.output.info.pixels()) / pixels_in_time_limit);
    const int runs = order.cache == CacheState::hot ? 2 : 1;
    const double crossing = on_host_ ? static_cast<double>(bytes) * seconds_a_byte_through_host : 0;
    if (on_host_) context_.copy_and_wait(arena_.get(), on_host_.get(), bytes);
    const sandbox::Reply reply = child.run(order, sandbox::time_limit() * size * runs + crossing);
    if (on_host_) context_.copy_and_wait(on_host_.get(), arena_.get(), bytes);
    if (job.watch != nullptr) job.watch->findings = reply.findings;
    inspect(job, order, guard_word);
    context_.copy_rows(output_copy, job.output);
    context_.timeline().substitute(timing_of(context_, *program, order, reply));
}

sandbox::Child& GpuSandbox::prepare_child(size_t bytes) {
    if (!child_ || !child_->is_usable()) restart_child();
    if (bytes > arena_bytes_) {
        release_memory();
        arena_ = context_.memory().allocate(round_up(bytes, arena_granule));
        arena_bytes_ = round_up(bytes, arena_granule);
    }
    if (!child_) restart_child();
    if (child_has_arena_) return *child_;
    can_share_card_ = can_share_card_ && share_on_card(*child_);
    if (!child_->is_usable()) restart_child();
    if (!can_share_card_) share_through_host(*child_);
    child_has_arena_ = true;
    return *child_;
}

bool GpuSandbox::share_on_card(sandbox::Child& child) {
    cudaIpcMemHandle_t handle{};
    if (cudaIpcGetMemHandle(&handle, arena_.get()) != cudaSuccess) {
        cudaGetLastError();
        return false;
    }
    try {
        child.tell({Order::Verb::share, arena_bytes_, std::bit_cast<std::array<char, sizeof handle>>(handle)});
    } catch (const Error&) {
        return false;
    }
    return true;
}

void GpuSandbox::share_through_host(sandbox::Child& child) {
    sandbox::resize_memory(host_memory_, arena_bytes_);
    on_host_ = sandbox::map_shared(host_memory_.number(), arena_bytes_);
    child.tell({Order::Verb::share, arena_bytes_});
}

void GpuSandbox::restart_child() {
    child_.emplace(context_.device(), host_memory_.number());
    child_has_arena_ = false;
}

void GpuSandbox::release_memory() {
    try {
        if (std::exchange(child_has_arena_, false) && child_) child_->tell({.verb = Order::Verb::share});
    } catch (const Error&) {
        child_.reset();
    }
    arena_.reset();
    arena_bytes_ = 0;
    on_host_.reset();
    sandbox::resize_memory(host_memory_, 0);
}

void GpuSandbox::inspect(const Job& job, const Order& order, uint32_t guard_word) {
    // One for each plane's guards, and the last for the input's pixels.
    std::vector<Damage> found(order.launch_count + 2);
    const size_t bytes = found.size() * sizeof(Damage);
    auto* resident = reinterpret_cast<Damage*>(context_.scratch(0, bytes));
    check(cudaMemcpyAsync(resident, found.data(), bytes, cudaMemcpyDefault, context_.stream()), "upload values");
    for (size_t index = 0; index <= order.launch_count; ++index) {
        inspect_guards(context_, arena_.get(), order.planes.at(index), guard_word, resident + index);
    }
    inspect_pixels(context_, arena_.get(), order.planes[0], job.input, resident + found.size() - 1);
    check(cudaMemcpyAsync(found.data(), resident, bytes, cudaMemcpyDefault, context_.stream()), "download values");
    context_.synchronize();

    // A write just before a picture lands in its own band, so the later plane is the likelier target.
    for (size_t index = order.launch_count + 1; index-- > 0;) {
        if (found[index].count > 0) throw KernelFault(describe_stray_writes(found[index], order, index));
    }
    if (found.back().count > 0) {
        throw KernelFault("it changed its input, first at " + place_of(found.back(), order.planes[0]));
    }
}

int architecture_of(const Job& job) { return job.gpu->architecture(); }

void run_user_kernels(const Job& job, const sandbox::ProgramPointer& program) {
    is_sandboxing ? job.gpu->sandbox().run(job, program) : run_unguarded(job, *program);
}

void stop_sandboxing() { is_sandboxing = false; }

}  // namespace warpshop::cuda
