#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

#include "app/kernels/compiler.h"
#include "app/kernels/nvidia_tools.h"
#include "app/kernels/watching.h"
#include "gpu/bench/check.h"
#include "gpu/bench/race.h"
#include "tests/app/kernels/kernels_test.h"
#include "tests/support/processors.h"

namespace warpshop {
namespace {

/// The starters of variants, and the files of `data`.
std::vector<Starter> right_kernels() {
    std::vector<Starter> kernels = all_starters();
    std::erase_if(kernels,
                  [](const Starter& starter) { return !starter.file.is_variant() || starter.file.has_own_formula; });
    for (const QString& path : kernel_files_in(":/data"))
        kernels.push_back({QFileInfo(path).completeBaseName(), parse_kernel_file(path, read_kernel_text(path))});
    return kernels;
}

QString right_kernel(const QString& name) {
    const std::vector<Starter> kernels = right_kernels();
    return kernels.at(std::ranges::find(kernels, name, &Starter::name) - kernels.begin()).file.text;
}

struct Mistake {
    const char* name;
    const char* kernel;
    const char* right;
    const char* wrong;
    /// For many, the user's own picture is right with it.
    const char* step;
    const char* words;

    QByteArray source() const { return right_kernel(kernel).replace(right, wrong).toUtf8(); }
};

// GoogleTest finds it by name.
void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }  // NOLINT(*-identifier-naming)

const std::vector<Mistake> mistakes{
    {"NoBarrier", "tile", "    __syncthreads();\n", "", "box",
     "line 10 writes shared memory that another thread reads on line 17"},
    {"AreaOfOneRadius", "tile", "area = side * side", "area = 841", "box", "box:radius=0"},
    {"TileTooLow", "tile", "[HIGH + 64]", "[HIGH + 32]", "box", "outside its shared memory"},
    {"TileOneTooNarrow", "tile", "[32 + 64]", "[32 + 63]", "box", "radius=32"},
    {"LeavesBeforeLoading", "tile", "    const int side", "if (left + threadIdx.x >= out.width) return; const int side",
     "box", "no thread has written"},
    {"ConstantWrittenOut", "tile", "blockIdx.y * HIGH", "blockIdx.y * 16", "box", "HIGH="},
    {"HaloOneShort", "tile", "row < HIGH + side - 1", "row < HIGH + side - 2", "box", "no thread has written"},
    {"NarrowSums", "box-naive", "uint red", "ushort red", "box:radius=5", "pixels are wrong"},
    {"NoRounding", "box-naive", "area / 2", "0", "box:radius=0", "radius=1"},
    {"WindowOneShort", "box-naive", "dx <= p.radius", "dx < p.radius", "box:radius=5", "pixels are wrong"},
    {"NoBoundsCheck", "box-naive", "if (x >= out.width || y >= out.height) return;", "", "box:radius=5",
     "outside the output"},
    {"NoClamping", "box-naive", "in.at(x + dx, y + dy)", "in.row(y + dy)[x + dx]", "box:radius=5", "pixels are wrong"},
    {"BorderIgnored", "box-naive", R"(, "border": "clamp")", "", "box:radius=5", "border="},
    {"IterationsIgnored", "box-naive", R"("iterations": 1, )", "", "box:radius=5", "iterations="},
    {"AlphaIgnored", "box-naive", R"("opaque": true,)", "", "box:radius=5", "with alpha"},
    {"NarrowScratch", "box-separable", "make_uint4(red,", "make_uint4(ushort(red),", "box", "pixels are wrong"},
    {"ChoicesMixedUp", "channels-grid-stride", "p.blue == 0", "p.green == 0", "channels", "=off"},
    {"ScaleCutToAWholeNumber", "gain-chunked", "p.scale", "int(p.scale)", "gain:scale=2", "scale="},
    {"NoSaturation", "sobel-naive", "* p.scale, 255)", "* p.scale, 99999)", "sobel:scale=0.1", "pixels are wrong"},
    {"TileWidthWrittenOut", "sobel-shared-fixed", "blockIdx.x * WIDE", "blockIdx.x * 32", "sobel", "WIDE="},
    {"SizesMixedUp", "rotate-naive", "(in.width - 1)", "(out.width - 1)", "rotate:angle=30", "size="},
    {"NoSecondBarrier", "rows", "__syncthreads();  // before", "//", "invert", "a race"},
    {"NoWarpBarrier", "warps", "__syncwarp();", "", "invert", "a race"},
    {"SumsNotCleared", "atomics", "sums[threadIdx.y][threadIdx.x] = 0;", "", "invert", "no thread has written"},
    {"AdditionNotAtomic", "atomics", "atomicAdd(&sums[other][threadIdx.x], ", "(sums[other][threadIdx.x] += ", "invert",
     "a race"},
};

class WatchedCode : public KernelsTest {
protected:
    void SetUp() override {
        KernelsTest::SetUp();
        if (QStandardPaths::findExecutable("ptxas").isEmpty()) GTEST_SKIP() << "there is no CUDA toolkit";
    }

    static QString ptx_of(const QByteArray& source, int architecture) {
        const KernelFile file = parse_kernel_file("mine.cu", source);
        return UserCode(file).build_for(Step(find_filter(file.of)), architecture).ptx;
    }
};

TEST_F(WatchedCode, AssemblesWithAHookAtEachAccess) {
    for (const Starter& kernel : right_kernels()) {
        for (const int architecture : {75, 90}) {
            const QString ptx = ptx_of(kernel.file.text.toUtf8(), architecture);
            EXPECT_EQ(uses_shared_memory(ptx), kernel.file.text.contains("__shared__")) << kernel.name.toStdString();
            if (!uses_shared_memory(ptx)) break;
            const QString watched = with_hooks(ptx, architecture);
            EXPECT_GE(watched.count("), warpshop_access,"),
                      ptx.count(QRegularExpression(R"((ld|st|atom)(\.volatile)?\.shared)")));
            EXPECT_TRUE(watched.contains("call warpshop_array,"));
            EXPECT_EQ(QProcess::execute("ptxas", {QString("-arch=sm_%1").arg(architecture), "-o", path("out"),
                                                  write("watched.ptx", watched.toUtf8())}),
                      0)
                << kernel.name.toStdString();
        }
    }
}

TEST_F(WatchedCode, KnowsTheLinesAndRefusesWhatItCannotFollow) {
    const QString watched = with_hooks(ptx_of(mistakes.front().source(), 75), 75);
    EXPECT_TRUE(mentions(watched, {"(w_at, 4, 1, 10, w_far)", ", 0, 17, w_far)", "mov.u32 w_bytes, 30720;"}));
    const QString fenced = right_kernel("rows").replace("__syncthreads()", "__threadfence_block()");
    EXPECT_TRUE(mentions(refusal<UsageError>([&] { with_hooks(ptx_of(fenced.toUtf8(), 75), 75); }), {"fences"}));
}

TEST_F(WatchedCode, EveryMistakeChangesItsKernelAndCompiles) {
    for (const Mistake& mistake : mistakes) {
        EXPECT_NE(mistake.source(), right_kernel(mistake.kernel).toUtf8()) << mistake.name;
        EXPECT_TRUE(ptx_of(mistake.source(), 75).contains(".entry")) << mistake.name;
    }
}

class GpuVerdict : public KernelsTest {
protected:
    void SetUp() override {
        KernelsTest::SetUp();
        WARPSHOP_NEED_GPU();
    }
    void TearDown() override {
        qputenv("PATH", path_);
        qputenv("CUDA_HOME", cuda_home_);
        KernelsTest::TearDown();
    }

    static void hide_the_sanitizer() {
        qputenv("PATH", "/nowhere");
        qputenv("CUDA_HOME", "/nowhere");
    }
    /// Starting the process for users' code takes longer than most tests, so they share one.
    static Backend& gpu() {
        static const auto* const engine = new Engine({.device = {DeviceChoice::Kind::cuda}});
        return engine->backend();
    }
    CheckResult verdict_on(const QByteArray& source, const std::string& step) {
        install(source);
        return check_step(gpu(), picture.view(), within_limits(with_variant(parse_step(step), "mine")), {});
    }

    const Image picture = make_noise({256, 192}, 1);

private:
    QByteArray path_ = qgetenv("PATH");
    QByteArray cuda_home_ = qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda").toUtf8();
};

class GpuMistake : public GpuVerdict, public testing::WithParamInterface<Mistake> {};

TEST_P(GpuMistake, IsCaughtInTenRunsOfTenWithNoSanitizer) {
    hide_the_sanitizer();
    for (int run = 0; run < 10; ++run) {
        const CheckResult verdict = verdict_on(GetParam().source(), GetParam().step);
        ASSERT_EQ(verdict.status, CheckStatus::wrong) << verdict.remark;
        ASSERT_TRUE(mentions(QString::fromStdString(verdict.remark), {GetParam().words}));
        if (run == 0) RecordProperty("verdict", verdict.remark);
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuMistake, testing::ValuesIn(mistakes), testing::PrintToStringParamName());

class GpuRightKernel : public GpuVerdict, public testing::WithParamInterface<int> {};
constexpr int groups_of_right_kernels = 12;

TEST_P(GpuRightKernel, IsNotAccused) {
    const std::vector<Starter> kernels = right_kernels();
    for (size_t index = GetParam(); index < kernels.size(); index += groups_of_right_kernels) {
        const auto& [name, file] = kernels[index];
        const CheckResult verdict = verdict_on(file.text.toUtf8(), file.of);
        EXPECT_EQ(verdict.status, CheckStatus::ok) << name.toStdString() << ": " << verdict.remark;
        const char* words = file.text.contains("__shared__") ? "shared memory has no race" : "trials";
        EXPECT_TRUE(mentions(QString::fromStdString(verdict.remark), {words, "compute-sanitizer"}));
        RecordProperty(name.toStdString(), verdict.remark);
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, GpuRightKernel, testing::Range(0, groups_of_right_kernels));

TEST_F(GpuVerdict, TheRaceSharesIt) {
    hide_the_sanitizer();
    const CheckResult verdict = verdict_on(mistakes.front().source(), "box");
    EXPECT_EQ(verdict.lines, (std::vector{10, 17}));
    const Race race =
        run_race(gpu(), picture.view(), parse_step("box:radius=3"), {.variants = {"mine"}, .seconds = 0.02});
    EXPECT_EQ(race.measurements.at(0).status, CheckStatus::wrong);
    EXPECT_EQ(race.measurements.at(0).remark, verdict.remark);
}

TEST_F(GpuVerdict, TheSanitizerNamesARaceAndFindsAReadThatChangesNothing) {
    const CheckResult right = verdict_on(test::invert_variant(), "invert");
    if (right.remark.find("compute-sanitizer finds nothing") == std::string::npos) GTEST_SKIP() << right.remark;
    const CheckResult astray = verdict_on(test::invert_variant("volatile uchar below = in.row(y + 1)[x].x;"), "invert");
    EXPECT_TRUE(mentions(QString::fromStdString(astray.remark), {"line 7", "Invalid __global__ read"}));

    install(mistakes.front().source());
    const std::optional<Finding> race = find_fault({parse_step("box:variant=mine"), {64, 43}}, {});
    EXPECT_EQ(race.value_or(Finding()).lines, (std::vector{10, 17}));
}

}  // namespace
}  // namespace warpshop
