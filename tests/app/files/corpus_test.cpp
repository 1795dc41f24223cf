// Every public test file against ImageMagick, which shares none of our code.

#include <QDirIterator>
#include <map>

#include "tests/app/files/support.h"
#include "tests/support/test_data.h"

namespace warpshop::test {
namespace {

/// Kinds that the libraries cannot decode, with the words that name them.
const std::map<QString, QString> refused_files{
    {"extended_huffman_32x32x12_ycbcr_interleaved.jpg", "12-bit JPEG"},
    {"flower-minisblack-12.tif", "12-bit TIFF"},
    {"random-fp16.tiff", "half-float"},
    {"tiff_tiled_planar_lzw.tiff", "tiled planar TIFF"},
};

struct CorpusException {
    /// What ImageMagick must do to the file to be comparable.
    QString steps = "-set colorspace sRGB";
    /// In 8-bit levels. Half a level is rounding.
    double tolerance = 0.51;
    /// ImageMagick reads it only after libtiff has joined its planes.
    bool joined_first = false;
};

const std::map<QString, CorpusException> corpus_exceptions{
    // CMYK with no profile: both take (1 - ink) * (1 - black).
    {"baseline_32x32x8_cmyk_interleaved.jpg", {"-colorspace sRGB"}},
    {"progressive_huffman_32x32x8_cmyk.jpg", {"-colorspace sRGB"}},
    {"pil_sample_cmyk.jpg", {"-colorspace sRGB"}},
    {"flower-separated-contig-08.tif", {"-colorspace sRGB"}},
    // ImageMagick takes Lab as relative to D65, and TIFF's is to D50: this matrix adapts it. It also clips XYZ on the
    // way, which moves the brightest colours; color_test.cpp holds a Lab colour to its exact value.
    {"hopper.Lab.tif",
     {"-colorspace XYZ -set colorspace RGB -color-matrix '3.1792 -1.6169 -0.3718 -0.9929 1.9161 0.0254 0.0730 -0.2290 "
      "1.0650' -colorspace sRGB",
      13}},
    // ImageMagick widens 5 and 6 bits by repeating them, where we round. Version 7 adds an error below 8 bits.
    {"rgb16.bmp", {"-depth 8", 1}},
    {"rgb16-565.bmp", {"-depth 8", 1}},
    // libvips cuts a 16-bit palette to 8 bits without rounding.
    {"palette-1c-8b.tiff", {.tolerance = 1}},
    // Fully transparent pixels have no colour of their own in these; ours are black.
    {"transparent.gif", {"-background black -alpha background"}},
    {"strike.tif", {"-background black -alpha background", 1}},
    {"minisblack-2c-8b-alpha.tiff", {"-background black -alpha background", 1, true}},
};

class Corpus : public FileTest, public testing::WithParamInterface<const char*> {};

TEST_P(Corpus, OpensAsAnIndependentDecoderDoes) {
    WARPSHOP_NEED_TEST_DATA();
    int count = 0;
    for (QDirIterator entries(QString::fromStdString(test_data("images/")) + GetParam(), QDir::Files);
         entries.hasNext(); ++count) {
        const QString file = entries.next();
        SCOPED_TRACE(entries.fileName().toStdString());
        if (const auto refused = refused_files.find(entries.fileName()); refused != refused_files.end()) {
            EXPECT_TRUE(mentions(load_error(file), refused->second));
            continue;
        }
        Picture picture;
        const QString error = error_of([&] { picture = load_picture(file); });
        EXPECT_EQ(error, "");
        if (!error.isEmpty()) continue;
        const ImageInfo& info = picture.image.info();
        ImageInfo probed = probe_picture(file).info;
        probed.colors = info.colors;  // The profile is not read with the header.
        EXPECT_EQ(probed, info);

        const auto found = corpus_exceptions.find(entries.fileName());
        const CorpusException how = found == corpus_exceptions.end() ? CorpusException() : found->second;
        if (how.joined_first) shell("tiffcp -c none '" + file + "' plain.tif; tiffcp -p contig plain.tif joined.tif");
        const Image expected = decode_with_magick(how.joined_first ? path("joined.tif") : file, how.steps);
        EXPECT_EQ(info.has_alpha, expected.info().has_alpha);
        // A 16-bit picture must be right to one of its own levels. With the test below, that shows the depth kept.
        EXPECT_LE(level_difference(picture.image, expected), how.tolerance / (info.depth() == Depth::u8 ? 1 : 128));
        const int bits = shell("identify -ping -format %z '" + file + "[0]'").toInt();
        EXPECT_EQ(info.depth(), bits <= 8 ? Depth::u8 : bits <= 16 ? Depth::u16 : Depth::f32);
    }
    EXPECT_GT(count, 0);
}

INSTANTIATE_TEST_SUITE_P(, Corpus, testing::Values("bmp", "gif", "jpeg", "photos", "png", "pnm", "tiff", "webp"),
                         [](const auto& folder) { return folder.param; });

}  // namespace
}  // namespace warpshop::test
