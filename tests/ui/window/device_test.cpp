#include <malloc.h>

#include <QApplication>
#include <QSlider>
#include <QStatusBar>
#include <QUndoStack>
#include <iostream>

#include "tests/support/faulty_device.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

constexpr int moves_a_painting = 250;

double heap_megabytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

/// The whole editor on a device that counts what it is asked to do, and fails on demand.
class Device : public EditorTest {
protected:
    void add_ten_steps() {
        document.edit(test::stack_of({"box:radius=2", "gaussian:sigma=1", "rotate:angle=3", "levels:gamma=1.2",
                                      "unsharp", "median", "exposure:stops=0.3", "flip", "box", "gain"}),
                      9, "Ten steps");
        settle();
    }

    void expect_only_the_last_step_reruns() {
        int frames = 0;
        const QObject listener;
        QObject::connect(worker.get(), &RenderWorker::frame_ready, &listener, [&](const FramePointer& frame) {
            frames += frame->ran_steps() ? 1 : 0;
            for (const PassTiming& step : frame->passes)
                EXPECT_TRUE(step.cached || step.steps == std::vector<size_t>{9}) << step.name;
        });
        const int runs = log.runs;
        drag_slider("Gain: Scale", 0.7);
        settle();
        EXPECT_GE(frames, 1);
        EXPECT_LE(log.runs - runs, 7) << "more runs than the mouse made moves";
    }

    /// Painting every frame would take minutes, so only some moves wait for theirs.
    void move_last_slider(int moves) {
        auto* slider = control<QSlider>("Gain: Scale");
        for (int move = 0; move < moves; ++move) {
            slider->setValue(2000 + move % 100 * 50);
            QApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
            if ((move + 1) % moves_a_painting == 0) settle();
        }
    }

    void expect_flat_memory() {
        document.begin_drag();
        move_last_slider(1000);
        const int entries = document.history()->count();
        const int runs = log.runs;
        const int allocations = log.allocations;
        const int uploads = log.uploads;
        const double heap = heap_megabytes();

        move_last_slider(10'000);
        const double growth = heap_megabytes() - heap;
        std::cout << "10,000 moves: " << log.runs - runs << " runs, heap grew " << growth << " MB, "
                  << log.allocations - allocations << " device allocations\n";
        EXPECT_GE(log.runs - runs, 10'000 / moves_a_painting - 1);
        EXPECT_EQ(log.allocations, allocations);
        EXPECT_EQ(log.uploads, uploads);
        EXPECT_EQ(document.history()->count(), entries);
        // Room for the timings of the last 1,000 frames, and for a few more surfaces in flight.
        EXPECT_LT(growth, 8);
        EXPECT_EQ(worker->status().device, "Test device");
    }

    void expect_a_drag_loses_nothing(Processor processor) {
        const Image source = write_noise("photo.png", {900, 600});
        start({test::faulty_engine(processor, log)});
        window->open(path("photo.png"));
        settle();
        document.set_value(1, "scale", 2.0);
        settle();
        ASSERT_EQ(worker->status().device, "Test device");
        if (processor == Processor::cuda && test::gpu_required()) {
            ASSERT_EQ(worker->status().path, DisplayPath::interop) << worker->status().reason.toStdString();
        }

        log.failing_run = log.runs + 1;
        drag_slider("Box Blur: Radius", 0.15);
        settle();
        const RenderStatus status = worker->status();
        EXPECT_EQ(status.path, DisplayPath::cpu);
        EXPECT_NE(status.reason, "");
        EXPECT_TRUE(mentions(words_in(window->statusBar()), {"CPU path", status.reason.simplified()}));
        EXPECT_EQ(canvas().frame()->error, "");
        EXPECT_EQ(document.history()->count(), 2);
        ASSERT_EQ(steps().size(), 2);
        const QImage shown = canvas().picture().grabFramebuffer();

        press("ctrl+s Return Return");
        settle();
        EXPECT_TRUE(same_pixels(picture("photo-edited.png"), test::apply_on_cpu(source, document.steps())));
        press("ctrl+z");
        settle();
        EXPECT_NE(canvas().picture().grabFramebuffer(), shown);
        press("ctrl+shift+z");
        settle();
        EXPECT_EQ(canvas().picture().grabFramebuffer(), shown);
    }

    test::DeviceLog log;
};

class GpuDevice : public Device {
protected:
    void SetUp() override { WARPSHOP_NEED_GPU(); }
};

TEST_F(Device, TheLastOfTenStepsRerunsAloneAndMemoryStaysFlat) {
    write_noise("photo.png", {96, 64});
    start({test::faulty_engine(Processor::cpu, log)});
    window->open(path("photo.png"));
    settle();
    add_ten_steps();
    expect_only_the_last_step_reruns();
    expect_flat_memory();
}

TEST_F(GpuDevice, TheLastOfTenStepsRerunsAloneAndMemoryStaysFlat) {
    start({test::faulty_engine(Processor::cuda, log)});
    open_photo("sunset_pier_20mp.jpg");
    add_ten_steps();
    expect_only_the_last_step_reruns();

    // The driver's own count sees textures and working memory too.
    const std::unique_ptr<Backend> card = cuda::open_backend(0);
    const auto free_megabytes = [&] { return static_cast<double>(card->available_bytes()) / 1e6; };
    const double before = free_megabytes();
    expect_flat_memory();
    std::cout << "device memory in use grew " << before - free_megabytes() << " MB\n";
    EXPECT_LT(before - free_megabytes(), 32);
}

TEST_F(Device, AnErrorDuringADragLosesNothing) { expect_a_drag_loses_nothing(Processor::cpu); }
TEST_F(GpuDevice, AnErrorDuringADragLosesNothing) { expect_a_drag_loses_nothing(Processor::cuda); }

using GpuCrashedKernel = GpuDevice;

// A kernel really writes to a wrong address, and its process loses CUDA for good. So the test starts itself again.
TEST_F(GpuCrashedKernel, DuringADragLosesNothing) {
    if (qEnvironmentVariableIsSet("WARPSHOP_MAY_LOSE_CUDA")) {
        log.crash_kernel = true;
        return expect_a_drag_loses_nothing(Processor::cuda);
    }
    run_shell(
        "WARPSHOP_MAY_LOSE_CUDA=1 warpshop-window-tests --gtest_filter=GpuCrashedKernel.DuringADragLosesNothing >&2");
}

}  // namespace
}  // namespace warpshop
