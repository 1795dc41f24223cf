#include <gtest/gtest.h>

#include "app/batch/batch.h"
#include "app/files/load.h"
#include "gpu/core/compare.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"
#include "tests/support/gpu.h"

namespace warpshop {
namespace {

/// The folder `in` holds JPEG files of many kinds, sound and damaged.
class JpegCodec : public ScratchTest {
protected:
    void SetUp() override {
        write_jpeg("in/halved.jpg", {333, 201}, 80);
        write_jpeg("in/full.jpg", {200, 129}, 95);
        write_jpeg("in/gray.jpg", {131, 77, PixelFormat::gray8}, 95);
        write_jpeg("in/tiny.jpg", {1, 1}, 95);
        const QByteArray sound = read("in/halved.jpg");
        for (int orientation = 2; orientation <= 8; ++orientation) {
            write(QString("in/turned-%1.jpg").arg(orientation), QByteArray(sound).insert(2, exif_segment(orientation)));
        }
        write("in/no-end.jpg", sound.chopped(2));
        write("in/stray.jpg", QByteArray(sound).insert(sound.size() - 2, QByteArray(20, '\1')));
        write("in/bad-cut.jpg", sound.first(sound.size() / 2));
        write("in/bad-marker.jpg", QByteArray(sound).replace(sound.size() / 2, 2, "\xff\xd3"));
        write("in/bad-gap.jpg", QByteArray(sound).remove(sound.size() / 3, sound.size() / 3));
    }

    void write_jpeg(const QString& name, const ImageInfo& info, int quality) const {
        write_noise("in/other.png", {9, 7, info.format});
        const Step enlarge =
            parse_step(QString("resize:width=%1,height=%2").arg(info.width).arg(info.height).toStdString());
        const Image smooth = Engine({.device = {DeviceChoice::Kind::cpu}}).apply(picture("in/other.png"), {{enlarge}});
        save_picture(path(name), smooth.view(), {.texts = {{"Comment", "kept"}}, .resolution = {300, 300}},
                     {.quality = quality});
    }

    static QByteArray exif_segment(int orientation) {
        return QByteArray::fromHex(
            QString("ffe10022 457869660000 4d4d002a00000008 0001 0112000300000001 000%1 0000 00000000")
                .arg(orientation)
                .toLatin1());
    }

    /// Each file's error and warnings.
    std::map<QString, QString> convert(const QString& folder, const Treatment& treatment,
                                       const QString& extension) const {
        std::map<QString, QString> messages;
        run_batch(
            {.inputs = {path("in")}, .output_folder = path(folder), .extension = extension, .treatment = treatment},
            [&](const BatchReport& report) { messages[report.item.input] = report.error + report.warnings.join(' '); });
        return messages;
    }

    /// Returns how many results have other pixels than libjpeg's.
    int expect_like_libjpeg(Treatment treatment, const QString& extension) const {
        const QString ours = "gpu-" + extension;
        const QString usual = "cpu-" + extension;
        const auto expected = convert(usual, treatment, extension);
        treatment.codec = Codec::gpu;
        EXPECT_EQ(convert(ours, treatment, extension), expected);
        EXPECT_EQ(files(ours), files(usual));
        EXPECT_EQ(files(ours).size(), files("in").size() - 3);
        int differing = 0;
        for (const QString& name : files(usual)) {
            SCOPED_TRACE(name.toStdString());
            const Picture result = load_picture(path(ours + '/' + name));
            const Picture reference = load_picture(path(usual + '/' + name));
            EXPECT_EQ(result.image.info(), reference.image.info());
            EXPECT_EQ(result.metadata.resolution, reference.metadata.resolution);
            EXPECT_EQ(result.metadata.texts.size(), reference.metadata.texts.size());
            EXPECT_EQ(result.metadata.exif == nullptr, reference.metadata.exif == nullptr);
            const Difference apart = difference(result.image.view(), reference.image.view());
            differing += apart.differing_pixels > 0 ? 1 : 0;
            EXPECT_TRUE(apart.differing_pixels == 0 || apart.psnr_db > 38) << apart.psnr_db;
        }
        return differing;
    }
};

TEST_F(JpegCodec, ADeferredFileIsJudgedAndDecodedAsAnyOther) {
    int refused = 0;
    for (const QString& name : files("in").filter(".jpg")) {
        SCOPED_TRACE(name.toStdString());
        const QString file = path("in/" + name);
        if (name.startsWith("bad")) {
            EXPECT_EQ(refusal<Error>([&] { load_picture(file, {.defers_jpeg = true}); }),
                      refusal<Error>([&] { load_picture(file); }));
            ++refused;
            continue;
        }
        const Picture plain = load_picture(file);
        const Picture late = load_picture(file, {.defers_jpeg = true});
        EXPECT_EQ(late.image.info(), plain.image.info());
        EXPECT_EQ(late.notes, plain.notes);
        const DeferredJpeg jpeg = late.deferred.value_or(DeferredJpeg());
        EXPECT_EQ(jpeg.needs_libjpeg, !plain.notes.isEmpty());
        EXPECT_EQ(difference(decode_deferred(jpeg, {}).view(), plain.image.view()).differing_pixels, 0U);
    }
    EXPECT_EQ(refused, 3);
}

TEST_F(JpegCodec, AnotherEncodersFileGetsThePicturesMetadata) {
    const Picture source = load_picture(path("in/turned-3.jpg"));
    save_picture(path("bare.jpg"), source.image.view());
    save_picture(path("usual.jpg"), source.image.view(), source.metadata);
    save_encoded_jpeg(path("joined.jpg"), source.image.info(), read("bare.jpg"), source.metadata, {}, std::nullopt);
    EXPECT_NE(read("bare.jpg"), read("usual.jpg"));
    EXPECT_EQ(read("joined.jpg"), read("usual.jpg"));
}

TEST_F(JpegCodec, OnTheCpuItSaysSoOnceAndUsesLibjpeg) {
    Treatment treatment{.engine = {.device = {DeviceChoice::Kind::cpu}}};
    convert("usual", treatment, "jpg");
    treatment.codec = Codec::gpu;
    const auto messages = convert("asked", treatment, "jpg");
    EXPECT_EQ(std::ranges::count_if(messages, [](const auto& one) { return one.second.contains("coded on the CPU"); }),
              1);
    EXPECT_EQ(read("asked/halved.jpg"), read("usual/halved.jpg"));
}

class GpuJpegCodec : public JpegCodec {
protected:
    void SetUp() override {
        WARPSHOP_NEED_GPU();
        if (!cuda::nvjpeg_problem().empty()) GTEST_SKIP() << cuda::nvjpeg_problem();
        JpegCodec::SetUp();
    }

    Treatment on_gpu{.stack = {{parse_step("invert")}}, .engine = {.device = {DeviceChoice::Kind::cuda}}};
};

TEST_F(GpuJpegCodec, AgreesWithLibjpegOnPixelsMetadataAndDamage) {
    // The two libraries enlarge halved chroma differently, which shows that nvJPEG took those eight files.
    EXPECT_GE(expect_like_libjpeg(on_gpu, "png"), 8);
    EXPECT_GE(expect_like_libjpeg(on_gpu, "jpg"), 12);
    on_gpu.save.quality = 85;
    on_gpu.stack = {};
    EXPECT_GE(expect_like_libjpeg(on_gpu, "jpeg"), 12);
}

TEST_F(GpuJpegCodec, FilesThatAreLoadedWhileItStartsFareAsTheOthers) {
    for (int copy = 0; copy < 60; ++copy) write(QString("in/a%1.jpg").arg(copy), read("in/full.jpg"));
    EXPECT_GE(expect_like_libjpeg(on_gpu, "jpg"), 72);
}

TEST_F(GpuJpegCodec, ACardWithNoRoomLeavesTheFilesToLibjpeg) {
    on_gpu.engine.memory_cap = 20'000;
    EXPECT_LE(expect_like_libjpeg(on_gpu, "jpg"), 2);
}

}  // namespace
}  // namespace warpshop
