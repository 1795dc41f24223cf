#include "app/render/renderer.h"

#include <malloc.h>

#include <QCoreApplication>
#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

/// A frame that takes longer no longer follows the hand.
constexpr double fluid_milliseconds = 50;

/// The window goes on with the CPU even where the settings name a card.
EngineOptions never_demanding(EngineOptions options) {
    if (options.device.kind == DeviceChoice::Kind::cuda) options.device.kind = DeviceChoice::Kind::automatic;
    return options;
}

bool same_pictures(const Scene& first, const Scene& second) {
    return first.source == second.source && side_stack(first, 0) == side_stack(second, 0) &&
           side_stack(first, 1) == side_stack(second, 1);
}

/// Fills in what follows from the scene alone. Throws UsageError.
void lay_out(Frame& frame, uint64_t max_pixels) {
    Scene& scene = frame.request.scene;
    const Sides<ImageInfo> infos = side_infos(scene, max_pixels);
    scene.view = resolve_fit(scene.view, infos);
    frame.result = infos[1];
    frame.sides = {SideReport{infos[0]}, SideReport{infos[1]}};
}

bool has_pixels(const Scene& scene) { return scene.source && scene.view.width > 0 && scene.view.height > 0; }

/// Of all steps together. When it falls, what did not fit on the device may fit again.
size_t result_bytes(const Scene& scene) {
    size_t bytes = 0;
    try {
        ImageInfo info = scene.source ? scene.source->info() : ImageInfo();
        for (const Step& step : scene.stack.steps) {
            if (!scene.source || !step.enabled) continue;
            info = output_info(step, info);
            bytes += info.bytes() * (step.is_blended() ? 2 : 1);
        }
    } catch (const UsageError&) {
        return SIZE_MAX;  // The frame says what is wrong.
    }
    return scene.stack.precision == Precision::full ? bytes * sizeof(float) : bytes;
}

/// Two variants can be timed against each other only in passes of their own, which naming a variant ensures.
Stack with_compared_step_apart(Stack stack, const Scene& scene, Processor processor) {
    const Comparison& comparison = scene.comparison;
    if (scene.view.compare == CompareMode::off || comparison.step >= stack.steps.size()) return stack;
    make_runnable(stack.steps, processor);
    Step& step = stack.steps[comparison.step];
    if (step.variant == "auto") step.variant = fastest_variant(*step.filter, processor).id;
    return stack;
}

Stack without_users_variants(Stack stack) {
    for_each_step(stack.steps, [&](Step& step) {
        if (step.variant != "auto" && find_variant(*step.filter, step.variant).role == Role::user)
            step = with_variant(step, "auto");
    });
    return stack;
}

/// Calls `work` with a function that it must pass its stacks through. Every variant is meant to give the same picture,
/// so after a fault in a user's it is called again without them. Gives the fault, or nothing.
QString surviving_faults(const std::function<void(Stack (*)(Stack))>& work) {
    try {
        work([](Stack stack) { return stack; });
        return {};
    } catch (const KernelFault& fault) {
        work(without_users_variants);
        return QString::fromUtf8(fault.what());
    }
}

bool names_variant_for(const Scene& scene, Processor processor) {
    return names_variant_on(side_stack(scene, 0).steps, processor) ||
           names_variant_on(side_stack(scene, 1).steps, processor);
}

double new_milliseconds(std::span<const PassTiming> passes) {
    double total = 0;
    for (const PassTiming& pass : passes) total += pass.cached ? 0 : pass.timing.milliseconds;
    return total;
}

std::optional<PassTiming> compared_pass(const Scene& scene, const Rendered& side) {
    const size_t compared = scene.comparison.step;
    for (const PassTiming& pass : side.passes) {
        if (pass.steps == std::vector{compared} && pass.name == scene.stack.steps[compared].filter->id) return pass;
    }
    return std::nullopt;
}

/// It makes the largest difference white.
float gain_to_fit(const Frame& frame) {
    const double largest = frame.difference ? frame.difference->max_difference : 0;
    const double gain = deeper(frame.sides[0].info, frame.sides[1].info).full_scale() / largest;
    return std::isnormal(gain) ? static_cast<float>(std::clamp(gain, 1.0, 1e30)) : 1;
}

}  // namespace

Renderer::Renderer(const RenderOptions& options, ScreenFeed& feed)
    : feed_(feed),
      allow_interop_(options.allow_interop),
      cpu_chosen_(options.engine.device.kind == DeviceChoice::Kind::cpu),
      engine_(never_demanding(options.engine)) {
    engine_.before_closing_device = [this] {
        feed_.detach();
        last_frame_.reset();
    };
    feed_.attach(engine_.backend(), allow_interop_);
}

Renderer::~Renderer() { feed_.detach(); }

RenderStatus Renderer::status() const {
    RenderStatus status{QString::fromStdString(engine_.backend().name()),
                        engine_.processor(),
                        feed_.path(),
                        feed_.reason(),
                        feed_.gl_renderer(),
                        engine_.backend().architecture()};
    if (cpu_chosen_) {
        status.reason = QCoreApplication::translate("Renderer", "the CPU is the chosen device");
    } else if (!engine_.cpu_reason().empty()) {
        status.reason = QString::fromStdString(engine_.cpu_reason());
    } else if (engine_.is_tiled()) {
        status.reason =
            QCoreApplication::translate("Renderer", "GPU memory is short, so the picture is filtered in tiles");
    } else if (engine_.backend().compiles_on_first_use()) {
        const QString wait = QCoreApplication::translate(
            "Renderer", "each filter's first use takes a few seconds, as the driver compiles it for this card");
        status.reason = status.reason.isEmpty() ? wait : wait + "; " + status.reason;
    }
    return status;
}

bool Renderer::runs_on_cpu(const Scene& scene) const {
    return engine_.processor() == Processor::cpu || engine_.is_tiled() || names_variant_for(scene, Processor::cpu);
}

FramePointer Renderer::draft(const RenderRequest& request, const std::stop_token& stop) {
    const Scene& scene = request.scene;
    if (scene.source != last_scene_.source) last_milliseconds_ = 0;
    if (!has_pixels(scene) || scene.show_original || std::ranges::none_of(scene.stack.steps, &Step::enabled))
        return nullptr;
    // Letting go of the original brings back pictures that the pipeline still holds.
    Scene shown_before = last_scene_;
    shown_before.show_original = false;
    if (last_frame_ && same_pictures(scene, shown_before)) return nullptr;

    // On the CPU, a large picture's draft costs so little that it is worth making just for its prediction.
    constexpr size_t large_pixels = 3'600'000;
    const bool was_slow = last_milliseconds_ > fluid_milliseconds;
    try {
        // Whoever names a kernel wants to see its speed.
        if (runs_on_cpu(scene) ? !was_slow && scene.source->info().pixels() < large_pixels
                               : !was_slow || names_variant_for(scene, Processor::cuda)) {
            draft_graphs_ = {};
            return nullptr;
        }
        auto frame = std::make_shared<Frame>(Frame{.request = request, .draft = true});
        lay_out(*frame, engine_.max_pixels());
        if (!render_draft(*frame, was_slow, stop)) return nullptr;
        frame->status = status();
        last_frame_.reset();
        return frame;
    } catch (const std::exception&) {
        return nullptr;  // The exact frame says what is wrong.
    }
}

// False if it turns out that the exact frame will be quick.
bool Renderer::render_draft(Frame& frame, bool was_slow, const std::stop_token& stop) {
    const Scene& scene = frame.request.scene;
    engine_.with_pipeline(scene.source, [&](Pipeline& pipeline, Backend& backend) {
        feed_.attach(backend, allow_interop_);
        const Level level = draft_level(pipeline, scene, backend.processor());
        const auto plan = [&](const Stack& stack) {
            return plan_at_level(stack, scene.source->info(), backend.processor(), level);
        };
        const ScenePictures pictures = render_scene(pipeline, draft_graphs_, scene, plan, stop, true);
        const auto& [left, right] = pictures.sides;
        const double shown = pictures.to_whole[1].xx * pictures.to_whole[1].yy;
        const double predicted =
            new_milliseconds((right.passes.empty() ? left : right).passes) / (level.scale * level.scale * shown);
        if (!was_slow && predicted <= fluid_milliseconds) return;
        View& view = frame.request.scene.view;
        if (shown > 0.999) {
            fit_ranges(frame.request.scene, pictures, backend);
            last_histogram_ = feed_.presenter().histogram(right.picture, view.range);
        } else if (view.has_automatic_range) {
            view.range = last_view_.range;
            view.left_range = last_view_.left_range;
        }
        if (view.difference_gain == 0) view.difference_gain = last_view_.difference_gain;
        frame.histogram = last_histogram_;
        frame.surface = feed_.draw(compose(frame, pictures));
    });
    return frame.surface != nullptr;
}

FramePointer Renderer::exact(const RenderRequest& request, const std::stop_token& stop) {
    const Scene& scene = request.scene;
    auto frame = std::make_shared<Frame>(Frame{request});
    if (!scene.source) release_memory();
    if (engine_.is_short_of_memory() && result_bytes(scene) < result_bytes(last_scene_)) engine_.release_memory();
    if (!same_pictures(scene, last_scene_)) last_frame_.reset();

    const auto start = std::chrono::steady_clock::now();
    const auto elapsed = [&] {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    };
    try {
        if (has_pixels(scene)) render(*frame, scene, stop);
        // A GPU's first frame also uploads the source and loads the kernels, which a drag does not.
        if (frame->ran_steps()) last_milliseconds_ = runs_on_cpu(scene) ? elapsed() : new_milliseconds(frame->passes);
    } catch (const Cancelled&) {
        last_milliseconds_ = std::max(last_milliseconds_, elapsed());
        frame.reset();
    } catch (const std::bad_alloc&) {
        frame->error = QCoreApplication::translate("Renderer", "not enough memory");
    } catch (const std::exception& error) {
        frame->error = QString::fromUtf8(error.what());
    }
    if (frame) frame->status = status();
    last_scene_ = scene;
    last_frame_ = frame && frame->surface ? frame : nullptr;
    return frame;
}

void Renderer::render(Frame& frame, const Scene& scene, const std::stop_token& stop) {
    lay_out(frame, engine_.max_pixels());
    engine_.with_pipeline(scene.source, [&](Pipeline& pipeline, Backend& backend) {
        feed_.attach(backend, allow_interop_);
        frame.fault = surviving_faults([&](Stack (*trusted)(Stack)) {
            const auto plan = [&](Stack stack) {
                return engine_.plan(with_compared_step_apart(trusted(std::move(stack)), scene, engine_.processor()),
                                    scene.source->info());
            };
            present(frame, scene, render_scene(pipeline, exact_graphs_, scene, plan, stop), backend);
        });
    });
}

void Renderer::present(Frame& frame, const Scene& scene, const ScenePictures& pictures, Backend& backend) {
    frame.passes = pictures.sides[1].passes;
    for (const int side : {0, 1}) {
        if (!is_original(scene, side)) frame.sides[side].step = compared_pass(scene, pictures.sides[side]);
    }

    View& view = frame.request.scene.view;
    if (last_frame_ && scene == last_scene_) {
        view = last_view_;
    } else {
        fit_ranges(frame.request.scene, pictures, backend);
    }
    const ImageView& left = pictures.sides[0].picture;
    const ImageView& right = pictures.sides[1].picture;
    const ValueRange range = view.range;
    const bool has_histogram = last_frame_ && last_view_.range == range;
    frame.histogram = has_histogram ? last_frame_->histogram : feed_.presenter().histogram(right, range);
    last_histogram_ = frame.histogram;
    frame.extent = last_frame_                                           ? last_frame_->extent
                   : right.info.depth() == Depth::u8 && range.is_whole() ? extent_of_bytes(frame.histogram)
                                                                         : feed_.presenter().extent(right);
    if (scene.view.compare != CompareMode::off && left.info.width == right.info.width &&
        left.info.height == right.info.height) {
        const bool is_known = last_frame_ && last_frame_->difference;
        frame.difference = is_known ? last_frame_->difference : feed_.presenter().difference(left, right);
    }
    if (view.difference_gain == 0) view.difference_gain = gain_to_fit(frame);
    last_view_ = view;
    const Composition composition = compose(frame, pictures);
    frame.readout = read_under_pointer(frame, composition, backend);
    frame.readout_only = last_frame_ && scene == last_scene_;
    frame.surface = frame.readout_only ? last_frame_->surface : feed_.draw(composition);
}

Image Renderer::result(const std::shared_ptr<const Image>& source, const Stack& stack, const std::stop_token& stop) {
    if (!source) throw Error("there is no picture");
    Image image(result_info(stack, source->info(), engine_.max_pixels()));
    engine_.with_pipeline(source, [&](Pipeline& pipeline, Backend& backend) {
        feed_.attach(backend, allow_interop_);
        surviving_faults([&](Stack (*trusted)(Stack)) {
            Graph graph;
            backend.download(pipeline.get(graph, engine_.plan(trusted(stack), source->info()), {}, stop).picture,
                             image.view());
        });
    });
    return image;
}

void Renderer::abandon_opengl() {
    feed_.abandon_opengl();
    last_frame_.reset();
}

void Renderer::release_memory() {
    engine_.release_memory();
    exact_graphs_ = draft_graphs_ = {};
    // Pictures of a few megabytes come from the heap, which would keep their pages.
    malloc_trim(0);
    feed_.attach(engine_.backend(), allow_interop_);
}

}  // namespace warpshop
