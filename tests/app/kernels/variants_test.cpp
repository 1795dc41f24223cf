#include "app/kernels/compiler.h"
#include "app/kernels/nvidia_tools.h"
#include "gpu/bench/check.h"
#include "gpu/bench/sweep.h"
#include "gpu/core/capture.h"
#include "tests/app/kernels/kernels_test.h"
#include "tests/support/processors.h"

namespace warpshop {
namespace {

class OwnVariant : public KernelsTest {
protected:
    void SetUp() override {
        KernelsTest::SetUp();
        try {
            compile_for_gpu({}, 75, {}, {});
        } catch (const Error& error) {
            GTEST_SKIP() << error.what();
        }
    }

    static UserCode::Build compiled(const KernelFile& file, int architecture = 75) {
        return UserCode(file).build_for(Step(find_filter(file.is_variant() ? file.of : file.id)), architecture);
    }
    static QString errors_of(const QByteArray& source) {
        return refusal<KernelError>([&] { compiled(parse_kernel_file("mine.cu", source)); });
    }
};

TEST_F(OwnVariant, ErrorsComeWithTheirLinesAlsoWithoutAGpu) {
    EXPECT_TRUE(mentions(errors_of(test::invert_variant("oops();")), {"mine.cu:7: error", "oops"}));
    EXPECT_TRUE(mentions(errors_of(test::invert_variant().replace(", Parameters p", "")), {"a kernel takes (Image"}));
    EXPECT_TRUE(
        mentions(errors_of(test::invert_variant().replace("void kernel", "void other")), {"\"kernel\" is undefined"}));
    EXPECT_TRUE(
        mentions(errors_of(test::invert_variant().replace("rgba8", "rgba16")), {"reads pixels of 4 bytes", "of 8"}));
    EXPECT_TRUE(
        mentions(errors_of(test::invert_variant("__shared__ int a[99999]; a[x] = y; __syncthreads(); c.x = a[y];")),
                 {"shared"}));
    EXPECT_EQ(compiled(parse_kernel_file("mine.cu", test::invert_variant("int unused;"))).warnings.at(0).line, 7);
}

TEST_F(OwnVariant, EveryStarterAndOutlineCompilesWithNoWarning) {
    for (const Starter& starter : all_starters()) {
        install(starter.file.text.toUtf8());
        EXPECT_EQ(diagnostics_text(starter.name, compiled(starter.file).warnings), "");
    }
    for (const Filter& filter : built_in_filters()) {
        EXPECT_EQ(
            diagnostics_text(
                "outline", compiled(variant_starters(Step(filter), {9, 9, PixelFormat::gray16}).back().file).warnings),
            "")
            << filter.id;
    }
}

TEST_F(OwnVariant, EveryTextbookVariantHasAnEditableCopy) {
    const std::vector<Starter> starters = all_starters();
    for (const Filter& filter : built_in_filters()) {
        for (const Variant& variant : filter.variants) {
            const QString name = QString::fromStdString(filter.id + '-' + variant.id);
            EXPECT_EQ(std::ranges::count(starters, name, &Starter::name), variant.role == Role::textbook ? 1 : 0)
                << name.toStdString();
        }
    }
}

TEST_F(OwnVariant, RacesItsEarlierVersionsThatWereCorrect) {
    UserCodePointer code;
    for (const QByteArray comment : {"// right", "// wrong", "// right again", "// the newest"}) {
        code = std::make_shared<const UserCode>(parse_kernel_file("/mine.cu", test::invert_variant(comment)), code);
        CheckResult verdict{comment.contains("wrong") ? CheckStatus::wrong : CheckStatus::ok};
        code->reach_verdict(*find_filter("invert"), [&] { return verdict; }, {});
    }
    install_catalogue(make_catalogue({code}).filters);
    const Step step = with_earlier_versions(parse_step("invert:variant=mine"));
    EXPECT_EQ(step.filter->variants.size(), find_filter("invert")->variants.size() + 2);
    EXPECT_TRUE(user_code_of(find_variant(*step.filter, "mine@1"))->file().text.contains("// right\n"));
    EXPECT_TRUE(user_code_of(find_variant(*step.filter, "mine@3"))->file().text.contains("// right again"));
}

TEST_F(OwnVariant, ACardNewerThanTheCompilerGetsPtx) {
    EXPECT_NE(compiled(parse_kernel_file("mine.cu", test::invert_variant()), 990).program->code.find(".entry"),
              std::string::npos);
}

TEST(NvidiaTools, TheirLogsAreRead) {
    const std::optional<Finding> access = parse_sanitizer_log(
        "========= COMPUTE-SANITIZER\n========= Invalid __global__ write of size 4 bytes\n"
        "=========     at kernel(Image<const uchar4>)+0x1a0 in /x/kernel.cu:12\n=========     by thread (1,2,0) in "
        "block (3,4,0)\n");
    EXPECT_EQ(access.value_or(Finding()).sentence(),
              "compute-sanitizer finds on line 12: Invalid __global__ write of size 4 bytes, by thread (1,2,0) in "
              "block (3,4,0)");
    const std::optional<Finding> race = parse_sanitizer_log(
        "========= Error: Race reported between Write access at kernel(Image<const uchar4>)+0x2f0 in kernel.cu:10\n"
        "=========     and Read access at kernel(Image<const uchar4>)+0x560 in kernel.cu:17 [4096 hazards]\n");
    EXPECT_EQ(race.value_or(Finding()).lines, (std::vector{10, 17}));
    EXPECT_FALSE(parse_sanitizer_log("========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)"));
    EXPECT_FALSE(parse_sanitizer_log("========= ERROR SUMMARY: 0 errors"));
    EXPECT_THROW(parse_sanitizer_log("========= Error: Device not supported\n========= ERROR SUMMARY: 1 error"), Error);

    const Counters counters = parse_profiler_log(
        "==PROF== "
        "Connected\n\"ID\",\"gpu__time_duration.sum\",\"sm__throughput.avg.pct_of_peak_sustained_elapsed\",\"smsp__"
        "inst_executed.sum\"\n"
        "\"\",\"ns\",\"%\",\"inst\"\n\"0\",\"1,000\",\"80\",\"5\"\n\"1\",\"3,000\",\"40\",\"1,002\"\n");
    EXPECT_DOUBLE_EQ(counters.compute_busy, 0.5);
    EXPECT_EQ(counters.instructions, 1007);
    EXPECT_TRUE(mentions(refusal<Error>([] { parse_profiler_log("==ERROR== ERR_NVGPUCTRPERM"); }), {"administrators"}));
}

class GpuOwnCode : public KernelsTest {
protected:
    void SetUp() override {
        KernelsTest::SetUp();
        WARPSHOP_NEED_GPU();
        gpu = std::make_unique<Engine>(EngineOptions{.device = {DeviceChoice::Kind::cuda}});
    }

    QString verdict_on(const QByteArray& middle) {
        install(test::invert_variant(middle));
        const CheckResult result = check_step(gpu->backend(), picture.view(), parse_step("invert:variant=mine"), {});
        return result.status == CheckStatus::ok ? "ok" : QString::fromStdString(result.remark);
    }

    std::unique_ptr<Engine> gpu;
    const Image picture = make_noise({640, 480}, 1);
};

TEST_F(GpuOwnCode, AFilterAgreesWithTheCpu) {
    for (const Starter& starter : filter_starters()) {
        install(starter.file.text.toUtf8());
        for (const ImageInfo& info : test::every_kind(131, 67)) {
            // The last bit of a sine moves a sample by more than a 16-bit level of noise.
            if (starter.name == "swirl" && info.depth() != Depth::u8) continue;
            const Image noise = make_noise(info, 2);
            const char* id = starter.file.id.c_str();
            EXPECT_EQ(check_tolerance(applied(*gpu, noise, id).view(), applied(cpu, noise, id).view(), {1}).problem, "")
                << id << ' ' << test::kind_name(info);
        }
    }
}

TEST_F(GpuOwnCode, TheCopyOfTheTextbookDemosaicGivesItsPicture) {
    install(read_kernel_text(":/starters/develop-bilinear.cu").toUtf8());
    const Image mosaic = make_noise({132, 68, PixelFormat::gray16}, 1);
    Sensor sensor{.width = 132, .height = 68, .frame = {4, 2, 128, 64}, .period = 2, .shot_neutral = {0.5, 1, 0.7}};
    for (size_t y = 0; y < Sensor::pattern_side; ++y) {
        for (size_t x = 0; x < Sensor::pattern_side; ++x) sensor.pattern[y][x] = x % 2 + y % 2;
    }
    const auto demosaiced = [&](const char* variant) {
        Step step = with_variant(parse_step("develop"), variant);
        step.capture = {std::make_shared<const Capture>(Capture{sensor})};
        Backend& backend = gpu->backend();
        Rig rig(backend, mosaic.view());
        rig.prepare(output_info(step, mosaic.info()));
        backend.run(step, find_variant(*step.filter, variant), rig.input(), rig.output(), {});
        backend.finish();
        Image result(rig.output().info);
        backend.download(rig.output(), result.view());
        return result;
    };
    EXPECT_EQ(check_tolerance(demosaiced("mine").view(), demosaiced("bilinear").view(), {.of_floats = 1e-4}).problem,
              "");
}

TEST_F(GpuOwnCode, RunsWhereCudaCannotShareMemory) {
    qputenv("WARPSHOP_NO_CUDA_IPC", "1");
    EXPECT_TRUE(mentions(verdict_on(test::write_past_the_end), {"bytes outside the output of 640 x 480"}));
    qunsetenv("WARPSHOP_NO_CUDA_IPC");
    install(test::filter_with(test::dimming));
    const Image large = make_noise({3000, 2000}, 1);
    EXPECT_EQ(check_tolerance(applied(*gpu, large, "mine").view(), applied(cpu, large, "mine").view(), {1}).problem,
              "");
}

TEST_F(GpuOwnCode, EachMistakeHasItsOwnMessage) {
    EXPECT_EQ(verdict_on({}), "ok");
    EXPECT_EQ(verdict_on(test::off_by_one),
              "480 of 307200 pixels are wrong, first at (639, 0); none of them was ever written");
    EXPECT_TRUE(
        mentions(verdict_on("if (x == 7 && y > 2) c.x ^= 1;"), {"477 of 307200", "first at (7, 3)", "at worst"}));
    EXPECT_TRUE(
        mentions(verdict_on(test::write_past_the_end), {"bytes outside the output of 640 x 480", "first at (0, 480)"}));
    EXPECT_TRUE(mentions(verdict_on("if (x + y == 0) out.row(0)[-1] = c;"), {"outside the output", "(-1, 0)"}));
    EXPECT_TRUE(
        mentions(verdict_on("if (x == 5 && y == 6) ((uint*)in.row(y))[x] ^= 255;"), {"changed its input", "(5, 6)"}));
    EXPECT_TRUE(
        mentions(verdict_on("if (x >= out.width / 32 * 32) return;"), {"on noise of 131 x 67", "first at (128, 0)"}));
    EXPECT_TRUE(mentions(verdict_on("if (out.width % 32 && x == 0) out.row(y)[out.width] = c;"),
                         {"on noise of 131 x 67", "first at (131, 0)"}));
}

TEST_F(GpuOwnCode, AVariantTakesALaunchShapeTilesAndASweepOfItsConstants) {
    install(read_kernel_text(":/starters/sobel-shared-fixed.cu").toUtf8());
    const Step step = parse_step("sobel");
    const Parameter high = swept_parameter(step, "HIGH");
    const Sweep sweep = run_sweep(gpu->backend(), picture.view(), step, "HIGH", sweep_values(high, 0, 99),
                                  {.variants = {"mine"}, .seconds = 0.02});
    std::vector<int> threads;
    for (const SweepPoint& point : sweep.points)
        threads.push_back(point.race.measurements.at(0).launches.at(0).launch.threads);
    EXPECT_EQ(threads, (std::vector{64, 128, 256, 512}));

    install(test::invert_variant());
    const Race race = run_race(gpu->backend(), picture.view(), parse_step("invert:threads=96"),
                               {.variants = {"mine"}, .seconds = 0.02});
    EXPECT_EQ(race.measurements.at(0).launches.at(0).launch.threads, 96);
    EXPECT_FALSE(race.has_wrong_result());

    Engine capped({.device = {DeviceChoice::Kind::cuda}, .memory_cap = 32 << 20});
    const Image large = make_noise({3000, 2000}, 1);
    EXPECT_EQ(difference(applied(capped, large, "invert:variant=mine").view(), applied(cpu, large, "invert").view())
                  .differing_pixels,
              0);
    EXPECT_TRUE(capped.is_tiled());
}

/// These end a child's CUDA on purpose, and so come last.
using GpuCrashedKernelOfTheUser = GpuOwnCode;

TEST_F(GpuCrashedKernelOfTheUser, EndsOnlyTheChild) {
    EXPECT_TRUE(mentions(verdict_on(test::illegal_address), {"mine.cu", "illegal address"}));
    EXPECT_EQ(verdict_on({}), "ok");
    EXPECT_TRUE(mentions(verdict_on(test::slow_kernel), {"time limit of 2 s"}));
    const Race race = run_race(gpu->backend(), picture.view(), parse_step("invert"),
                               {.variants = {"mine", "tuned"}, .seconds = 0.02});
    EXPECT_TRUE(race.has_wrong_result());
    EXPECT_EQ(race.measurements.at(0).status, CheckStatus::ok);
    EXPECT_EQ(verdict_on({}), "ok");
}

}  // namespace
}  // namespace warpshop
