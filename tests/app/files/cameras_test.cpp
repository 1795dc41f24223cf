// RAW, HEIC, AVIF, JPEG XL and OpenEXR, each against its format's own tool.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>

#include <QDirIterator>

#include "app/files/color.h"
#include "app/files/delivery.h"
#include "gpu/core/compare.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"
#include "gpu/present/presenter.h"
#include "tests/app/files/support.h"
#include "tests/support/test_data.h"

namespace warpshop::test {
namespace {

QString sample(const QString& name) { return QString::fromStdString(test_data("images/")) + name; }

QStringList samples_in(const QString& folder) {
    QStringList files;
    for (QDirIterator entries(sample(folder), QDir::Files); entries.hasNext();) files << entries.next();
    EXPECT_FALSE(files.isEmpty());
    return files;
}

Image filtered(const Image& image, const char* step) {
    return Engine({.device = {DeviceChoice::Kind::cpu}}).apply(image, {{parse_step(step)}});
}

/// In 8-bit levels, with floats held within 0 to 1. Colour counts as much as it is opaque.
double mean_difference(const Image& first, const Image& second) {
    if (first.info().width != second.info().width || first.info().height != second.info().height) return 255;
    const auto shown = [](const Image& image, int x, int y, int channel) {
        const Levels levels = read_levels(image.view(), x, y);
        const auto part = [&](int index) { return std::clamp(levels.c[index] / image.info().full_scale(), 0.F, 1.F); };
        return part(3) * (channel < 3 ? part(channel) : 1);
    };
    double sum = 0;
    for (int y = 0; y < first.info().height; ++y) {
        for (int x = 0; x < first.info().width; ++x) {
            for (int channel = 0; channel < 4; ++channel)
                sum += std::abs(shown(first, x, y, channel) - shown(second, x, y, channel));
        }
    }
    return 255 * sum / 3 / static_cast<double>(first.info().pixels());
}

class Cameras : public FileTest {
protected:
    static Picture opened(const QString& file) {
        Picture picture = load_picture(file);
        ImageInfo probed = probe_picture(file).info;
        probed.colors = picture.image.info().colors;
        EXPECT_EQ(probed, picture.image.info()) << file.toStdString();
        return picture;
    }
    /// Its EXIF, which heif-convert copies, would turn it once more.
    Image load_png_as_stored(const QString& name) const {
        shell("pngtopnm " + name + " >stored.pnm");
        return picture("stored.pnm");
    }
    double mean_gray(const QString& file) const {
        return shell("convert '" + file + "' -set colorspace sRGB -scale 1x1! -format '%[fx:255*luma]' info:")
            .toDouble();
    }
};

TEST_F(Cameras, HeicAgreesWithHeifConvert) {
    WARPSHOP_NEED_TEST_DATA();
    for (const QString& file : samples_in("heic")) {
        // The system's libheif may be too old for it.
        if (file.contains("ios26")) continue;
        shell("cp '" + file + "' in.heic; rm -f own*; heif-convert in.heic own.png");
        EXPECT_LE(level_difference(opened(file).image, load_png_as_stored("own.png")), 0.51) << file.toStdString();
    }
    const Picture phone = opened(sample("heic/iphone8plus_portrait_p3.heic"));
    EXPECT_GT(phone.image.info().height, phone.image.info().width);
    EXPECT_EQ(profile_name(phone.metadata.profile), "Display P3");
    save("phone.jpg", phone.image, phone.metadata);
    EXPECT_EQ(shell("exiftool -s3 -n -Model -Orientation phone.jpg"), "iPhone 8 Plus\n1\n");
}

TEST_F(Cameras, AvifAgreesWithAvifdec) {
    WARPSHOP_NEED_TEST_DATA();
    for (const QString& file : samples_in("avif")) {
        shell("avifdec '" + file + "' own.png");
        const Image ours = opened(file).image;
        Image own = decode_with_magick(path("own.png"));
        // Before 1.2 avifdec leaves the turning to others.
        if (own.info().width != ours.info().width)
            own = decode_with_magick(path("own.png"), "-set colorspace sRGB -rotate -90");
        // The two libraries spread the chroma in different ways.
        EXPECT_LE(mean_difference(ours, own), 1.5) << file.toStdString();
    }
}

TEST_F(Cameras, JpegXlAgreesWithDjxl) {
    WARPSHOP_NEED_TEST_DATA();
    for (const QString& file : samples_in("jxl")) {
        // Only this form holds every kind, as floats. djxl leaves premultiplied colours so.
        shell("djxl '" + file + "' own.npy --icc_out own.icc");
        shell(QString(
            "/usr/bin/python3 -c \"import numpy, tifffile; own = numpy.load('own.npy')[0]; tifffile.imwrite('own.tif', "
            "own.squeeze(), metadata=None, "
            "photometric='rgb' if own.shape[2] > 1 else 'minisblack', extrasamples=[1] * (own.shape[2] == 4))\""));
        const Picture ours = opened(file);
        const auto in_srgb = [&](const Image& image, const QByteArray& profile) {
            return load_picture(save("srgb.tif", image, {.profile = profile}, {.profile = "srgb"})).image;
        };
        EXPECT_LE(mean_difference(in_srgb(ours.image, ours.metadata.profile),
                                  in_srgb(load_picture(path("own.tif")).image, file_bytes(path("own.icc")))),
                  0.6)
            << file.toStdString();
    }
    const Picture floats = opened(sample("jxl/lossless_pfm.jxl"));
    EXPECT_EQ(floats.image.info().format, rgba32f);
    EXPECT_EQ(floats.image.info().colors.gamma, 0);
}

TEST_F(Cameras, ExrAgreesWithTheLibrarysOwnRgbaReader) {
    WARPSHOP_NEED_TEST_DATA();
    for (const QString& file : samples_in("exr")) {
        const Picture ours = opened(file);
        Imf::RgbaInputFile own(qPrintable(file));
        const Imath::Box2i data = own.dataWindow();
        const Imath::V2i size = data.size() + Imath::V2i(1);
        std::vector<Imf::Rgba> pixels(size_t{1} * size.x * size.y);
        own.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), data), 1, size.x);
        own.readPixels(data.min.y, data.max.y);
        ASSERT_EQ(ours.image.info().width, own.displayWindow().size().x + 1);
        int wrong = 0;
        for (int index = 0; index < size.x * size.y; ++index) {
            const float green =
                read_levels(ours.image.view(), data.min.x + index % size.x, data.min.y + index / size.x).c[1];
            wrong += green == pixels[index].g || (std::isnan(green) && pixels[index].g.isNan()) ? 0 : 1;
        }
        EXPECT_EQ(wrong, 0) << file.toStdString();

        const Picture again = opened(save("again.exr", ours.image, ours.metadata));
        EXPECT_EQ(difference(again.image.view(), ours.image.view()).differing_pixels, 0) << file.toStdString();
        EXPECT_EQ(again.metadata.profile, ours.metadata.profile);
    }
}

TEST_F(Cameras, LinearLightIsSavedAsTheCanvasShowsIt) {
    WARPSHOP_NEED_TEST_DATA();
    for (const QString& file : samples_in("exr")) {
        const Picture picture = load_picture(file);
        const ImageInfo& info = picture.image.info();
        const Image screen({info.width, info.height});
        const Layer layer{picture.image.view(), {0, 0, info.width, info.height}};
        const Engine engine({.device = {DeviceChoice::Kind::cpu}});
        make_presenter(engine.backend())
            ->draw({{.width = info.width, .height = info.height},
                    layer,
                    layer,
                    make_color_table(picture.metadata.profile)},
                   screen);
        for (const char* name : {"out.bmp", "out.png"}) {
            EXPECT_LE(level_difference(decode_with_magick(save(name, picture.image, picture.metadata)), screen), 1.5)
                << file.toStdString() << name;
        }
    }
}

TEST_F(Cameras, ExrKeepsFullFloatsAndLightWithNoAlpha) {
    const std::array<float, 12> stored{0.1F, 1e5F, -3, 1, 0.2F, 0.1F, 0.05F, 0.5F, 2, 1, 0, 0};
    {
        Imf::Header header(3, 1);
        Imf::FrameBuffer buffer;
        for (size_t index = 0; index < 4; ++index) {
            const std::string name = std::string("Scene.Combined.") + "RGBA"[index];
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &stored.at(index), header.dataWindow(), 16));
        }
        header.channels().insert("Scene.Albedo.R", Imf::Channel(Imf::HALF));
        Imf::OutputFile file(qPrintable(path("render.exr")), header);
        file.setFrameBuffer(buffer);
        file.writePixels(1);
    }
    const Picture picture = opened(path("render.exr"));
    const std::vector<double> straight = samples_of(picture.image);
    for (size_t index = 0; index < stored.size(); ++index)
        EXPECT_NEAR(straight[index] * (index % 4 == 3 ? 1 : straight[index | 3]), stored.at(index), 1e-7) << index;
    EXPECT_TRUE(mentions(picture.all_notes().join(' '), "further channels"));
    EXPECT_EQ(samples_of(load_picture(save("again.exr", picture.image, picture.metadata)).image), straight);
    EXPECT_NEAR(samples_of(load_picture(save("gray.exr", image_of({1, 1, gray8}, {188}))).image)[0], 0.503, 0.002);
}

TEST_F(Cameras, HdrCurvesOpenAsLightWithWhiteAtOne) {
    // BT.2408 puts white at 58% of PQ and 75% of HLG, whose peaks are 10,000 and 1,000 cd/m².
    for (const auto& [transfer, white, peak] : {std::tuple{"16", "58.07", 49.26}, {"18", "75", 4.926}}) {
        shell(QString("convert -size 16x16 xc:'gray(%1%)' xc:white +append -depth 16 PNG48:in.png; avifenc --min 0 "
                      "--max 0 -d 12 --cicp 9/%2/9 in.png in.avif")
                  .arg(white, transfer));
        shell(QString("convert in.png in.ppm; cjxl -d 0 -x color_space=RGB_D65_202_Rel_%1 in.ppm in.jxl")
                  .arg(transfer[1] == '6' ? "PeQ" : "HLG"));
        for (const char* name : {"in.avif", "in.jxl"}) {
            const Image light = opened(path(name)).image;
            EXPECT_EQ(light.info().colors.gamma, linear_gamma) << name;
            EXPECT_NEAR(read_levels(light.view(), 4, 4).c[1], 1, 0.02) << name;
            EXPECT_NEAR(read_levels(light.view(), 28, 4).c[1], peak, peak / 50) << name;
        }
    }
}

TEST_F(Cameras, DeepWhiteAndOpaqueAreFullScale) {
    shell(
        "convert -size 16x16 xc:white xc:none +append -depth 16 PNG64:in.png; avifenc --min 0 --max 0 -d 10 --cicp "
        "12/13/1 in.png in.avif");
    const Picture picture = opened(path("in.avif"));
    EXPECT_EQ(std::to_array(read_levels(picture.image.view(), 2, 2).c),
              (std::array<float, 4>{65535, 65535, 65535, 65535}));
    EXPECT_NE(make_color_table(picture.metadata.profile), nullptr);
}

TEST_F(Cameras, RawLooksLikeItsPreview) {
    WARPSHOP_NEED_TEST_DATA();
    for (const char* name : {"raw/canon_g2.crw", "raw/panasonic_lx7.rw2", "raw/nikon_d2h.nef"}) {
        const auto keep = [&](const Image& preview) { save("preview.png", preview); };
        Picture raw = load_picture(sample(name), {.on_preview = keep});
        const Metadata metadata = raw.metadata;
        save("out.jpg", developed_image(std::move(raw), {}), metadata);
        const auto small = [&](const char* file) {
            return decode_with_magick(path(file), "-set colorspace sRGB -scale 32x32!");
        };
        EXPECT_LT(mean_difference(small("out.jpg"), small("preview.png")), 5) << name;
    }
    EXPECT_EQ(shell("exiftool -s3 -Model -ExposureTime -ISO out.jpg"), "NIKON D2H\n1/500\n200\n");
}

TEST_F(Cameras, WhatSaturatedTheSensorComesBackGray) {
    // A DNG whose left half is a mid gray and whose right half is saturated in all three colours.
    shell(R"sh(/usr/bin/python3 -c "
import numpy, tifffile
sensor = numpy.full((64, 128), 65535, numpy.uint16)
sensor[:, :64] = numpy.tile([[4000, 8000], [8000, 5000]], (32, 32))
fractions = lambda *values: [part for value in values for part in (round(value * 1000), 1000)]
tifffile.imwrite('in.dng', sensor, photometric=32803, metadata=None, extratags=[
    (271, 's', 0, 'Test'), (272, 's', 0, 'Test'), (274, 'H', 1, 6), (33421, 'H', 2, (2, 2)), (33422, 'B', 4, (0, 1, 1, 2)), (50706, 'B', 4, (1, 4, 0, 0)),
    (50721, '2i', 9, fractions(.7, -.1, -.08, -.5, 1.3, .2, -.1, .2, .6)), (50728, '2I', 3, fractions(.5, 1, .625))])")sh");
    const Image darker = filtered(developed_image(opened(path("in.dng")), {}), "exposure:stops=-2");
    ASSERT_EQ(darker.info().height, 128);
    const Levels gray = read_levels(darker.view(), 32, 30);
    const Levels saturated = read_levels(darker.view(), 32, 100);
    EXPECT_GT(saturated.c[1], gray.c[1]);
    for (const Levels& color : {gray, saturated}) {
        EXPECT_NEAR(color.c[0], color.c[1], 0.01);
        EXPECT_NEAR(color.c[2], color.c[1], 0.01);
    }
}

TEST_F(Cameras, ARawsOwnJpegIsNeverLeftToAnotherDecoder) {
    WARPSHOP_NEED_TEST_DATA();
    for (const QString& file : samples_in("raw")) {
        const Picture picture = load_picture(file, {.defers_jpeg = true});
        EXPECT_FALSE(picture.deferred.has_value());
        EXPECT_EQ(mean_difference(picture.image, load_picture(file).image), 0) << file.toStdString();
    }
}

TEST_F(Cameras, ARawIsNeverReplacedWhateverItsName) {
    WARPSHOP_NEED_TEST_DATA();
    const QByteArray raw = file_bytes(sample("raw/nikon_d2h.nef"));
    const Picture picture = load_picture(put("photo.tif", raw));
    EXPECT_TRUE(mentions(error_of([&] { save("photo.tif", picture.image); }), "RAW"));
    EXPECT_TRUE(file_bytes(path("photo.tif")) == raw);
}

TEST_F(Cameras, CutOffAndOversizedFilesAreErrors) {
    WARPSHOP_NEED_TEST_DATA();
    for (const char* folder : {"raw", "heic", "avif", "jxl", "exr"}) {
        for (const QString& file : samples_in(folder)) {
            const QByteArray whole = file_bytes(file);
            for (const int percent : {1, 50, 97}) {
                EXPECT_NE(load_error(put("cut.jpg", whole.first(whole.size() * percent / 100))), "")
                    << file.toStdString() << ' ' << percent;
            }
            EXPECT_TRUE(mentions(load_error(file, {.max_pixels = 1000}), "limit of 1000 pixels"));
        }
    }
}

TEST_F(Cameras, AvifAndJpegXlAreSavedSoThatTheirOwnToolsReadThem) {
    shell(
        "convert -size 101x67 gradient:red-blue \\( -size 101x67 gradient:white-gray \\) -compose CopyOpacity "
        "-composite -depth 16 PNG64:deep.png;"
        "convert deep.png -alpha off -depth 8 plain.jpg; convert plain.jpg -colorspace Gray gray.png; exiftool -q "
        "-Artist=Ann -XMP:Title=Hill plain.jpg");
    for (const char* source : {"deep.png", "plain.jpg", "gray.png"}) {
        Picture picture = load_picture(path(source));
        if (!picture.image.info().is_gray()) picture.metadata.profile = display_p3_profile();
        for (const QString name : {"out.avif", "out.jxl"}) {
            SCOPED_TRACE(source + (" as " + name.toStdString()));
            EXPECT_LE(mean_difference(opened(save(name, picture.image, picture.metadata, {.quality = 80})).image,
                                      picture.image),
                      3);
            const Picture again = opened(save(name, picture.image, picture.metadata));
            EXPECT_LE(mean_difference(again.image, picture.image), 2);
            EXPECT_EQ(again.metadata.profile.isEmpty(), picture.metadata.profile.isEmpty());
            shell(name == "out.avif" ? "avifdec out.avif own.png" : "djxl out.jxl own.png");
            EXPECT_EQ(shell("identify -format %wx%h own.png"), "101x67");
            if (name == "out.avif") {
                EXPECT_LE(mean_difference(decode_with_magick(path("own.png")), picture.image), 2);
            }
            EXPECT_EQ(shell("exiftool -s3 -Artist -Title " + name), picture.metadata.exif ? "Ann\nHill\n" : "");
            EXPECT_EQ(again.metadata.exif != nullptr, picture.metadata.exif != nullptr);
        }
    }
    for (const ImageInfo& info : {ImageInfo{31, 19, gray8}, {31, 19, rgba16, true}, {31, 19, rgba32f}}) {
        const Image noise = make_noise(info, 1);
        EXPECT_EQ(samples_of(load_picture(save("exact.jxl", noise, {}, {.lossless = true})).image), samples_of(noise));
    }
}

}  // namespace
}  // namespace warpshop::test
