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
};

const std::map<QString, CorpusException> corpus_exceptions{
    // CMYK with no profile: both take (1 - ink) * (1 - black).
    {"baseline_32x32x8_cmyk_interleaved.jpg", {"-colorspace sRGB"}},
    {"progressive_huffman_32x32x8_cmyk.jpg", {"-colorspace sRGB"}},
    {"pil_sample_cmyk.jpg", {"-colorspace sRGB"}},
    {"flower-separated-contig-08.tif", {"-colorspace sRGB"}},
    {"hopper.Lab.tif", {"-colorspace sRGB"}},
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
        EXPECT_EQ(probe_picture(file).info, info);

        const auto found = corpus_exceptions.find(entries.fileName());
        const CorpusException how = found == corpus_exceptions.end() ? CorpusException() : found->second;
        const Image expected = decode_with_magick(file, how.steps);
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
