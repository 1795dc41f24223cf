#include <sys/resource.h>
#include <sys/stat.h>

#include <QDataStream>
#include <QDir>
#include <random>

#include "gpu/core/error.h"
#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

using Refusal = FileTest;
using namespace std::string_literals;

/// A header with these tags, and one strip.
QByteArray tiff_with(std::map<uint16_t, uint32_t> numbers) {
    numbers.insert({{273, 8}, {279, 1}});
    QByteArray bytes("II*\0\x08\0\0\0", 8);
    QDataStream stream(&bytes, QIODevice::Append);
    stream.setByteOrder(QDataStream::LittleEndian);
    stream << static_cast<quint16>(numbers.size());
    constexpr quint16 dng_version = 50706;
    for (const auto& [tag, value] : numbers) {
        const bool is_bytes = tag == dng_version;
        stream << tag << static_cast<quint16>(is_bytes ? 1 : 4) << quint32{is_bytes ? 4U : 1U} << value;
    }
    stream << quint32{0};
    return bytes;
}

TEST_F(Refusal, NamesTheFileAndTheCause) {
    EXPECT_TRUE(mentions(load_error(path("gone.png")), "gone.png': No such file"));
    EXPECT_TRUE(mentions(load_error(put("empty.png", "")), "empty.png': the file is empty"));
    EXPECT_TRUE(mentions(load_error(put("words.png", "some words")), "words.png': it is not a PNG"));
    EXPECT_TRUE(mentions(load_error(path(".")), "it is a folder"));
    ASSERT_EQ(mkfifo(qPrintable(path("pipe.png")), 0600), 0);
    EXPECT_TRUE(mentions(load_error(path("pipe.png")), "not a regular file"));
}

TEST_F(Refusal, NamesKindsThatCannotBeDecoded) {
    const std::vector<std::pair<std::string, QString>> kinds{
        {"\0\0\0\30ftypheic\0\0\0\0"s, "HEIC"},
        {"\0\0\0\30ftypavif\0\0\0\0"s, "AVIF"},
        {"\0\0\0\30ftypcrx \0\0\0\0"s, "camera RAW"},
        {"II*\0\x10\0\0\0CR\2\0"s, "camera RAW"},
        {"FUJIFILMCCD-RAW", "camera RAW"},
        {tiff_with({{256, 1}, {257, 1}, {50706, 0x0401}}).toStdString(), "camera RAW"},
        {tiff_with({{256, 1}, {257, 1}, {262, 32803}}).toStdString(), "camera RAW"},
        {tiff_with({{256, 1}, {257, 1}, {258, 64}}).toStdString(), "64-bit TIFF"},
        {tiff_with({{256, 1}, {257, 1}, {258, 8}, {262, 8}, {277, 3}, {284, 2}}).toStdString(), "planar Lab"},
        {tiff_with({{256, 1}, {257, 1}, {258, 8}, {262, 8}, {277, 4}}).toStdString(), "transparent Lab"},
        {tiff_with({{256, 1}, {257, 1}, {258, 8}, {262, 6}, {277, 3}}).toStdString(), "YCbCr TIFF"},
        {"<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>", "SVG"},
        {"%PDF-1.4", "PDF"},
        {"\xff\xd8\xff\xc3\0\x0b\x08\0\1\0\1\1\1\x11\0"s, "lossless"}};
    for (const auto& [bytes, kind] : kinds) {
        EXPECT_TRUE(mentions(load_error(put("a.jpg", QByteArray::fromStdString(bytes))), kind));
    }
}

TEST_F(Refusal, FormatsThatOnlyLibvipsKnowsStayShut) {
    save("a.png", make_noise({8, 8, gray8}, 1));
    shell("for extension in v fits csv; do vips copy a.png a.$extension; done");
    for (const char* name : {"a.v", "a.fits", "a.csv"}) EXPECT_TRUE(mentions(load_error(path(name)), "is not a PNG"));
}

TEST_F(Refusal, ACutOffFileIsNeverHalfAPicture) {
    save("a.ppm", make_noise({64, 48, rgba8}, 3));
    for (const QString how :
         {"a.png", "-interlace PNG a.png", "a.jpg", "-interlace JPEG a.jpg", "a.tif", "-compress lzw a.tif",
          "-define tiff:tile-geometry=16x16 a.tif", "a.webp", "-define webp:lossless=true a.webp", "a.gif", "a.bmp",
          "-colors 99 -compress rle a.bmp", "b.ppm", "-compress none b.pgm", "b.pbm"}) {
        shell("convert a.ppm " + how);
        const QString file = path(how.section(u' ', -1));
        const QByteArray whole = file_bytes(file);
        const Image expected = load_picture(file).image;
        // Nothing tells a cut in a plain PNM's last number from a typed file with no blank at its end.
        const qsizetype end = how.contains("pgm") ? whole.trimmed().lastIndexOf(' ') : whole.size();
        for (qsizetype size = 1; size < end; size += size < 64 || size > end - 48 ? 5 : 797) {
            // A file may lose a trailer that holds no pixels, and still be whole.
            bool same = true;
            error_of(
                [&] { same = level_difference(load_picture(put("cut", whole.first(size))).image, expected) == 0; });
            EXPECT_TRUE(same) << how.toStdString() << " cut to " << size << " of " << whole.size();
        }
        EXPECT_TRUE(mentions(load_error(put("cut", whole.first(whole.size() / 2))), "cut off")) << how.toStdString();
    }
}

TEST_F(Refusal, AHoleInCompressedPixelsIsAnError) {
    save("a.ppm", make_noise({128, 128, rgba8}, 4));
    for (const QString how : {"a.png", "a.jpg", "-interlace JPEG a.jpg", "-compress zip a.tif", "-compress lzw a.tif",
                              "-compress zip -define tiff:tile-geometry=32x32 a.tif", "a.gif"}) {
        shell("convert a.ppm " + how);
        QByteArray bytes = file_bytes(path(how.section(u' ', -1)));
        bytes.replace(bytes.size() / 2, 1024, QByteArray::fromHex("ff00").repeated(512));
        EXPECT_TRUE(mentions(load_error(put("holed", bytes)), "corrupt")) << how.toStdString();
    }
}

TEST_F(Refusal, ChangedBytesGiveAPictureOrAnError) {
    std::mt19937 random(5);
    int refused = 0;
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.bmp", "a.ppm"}) {
        const QByteArray whole = file_bytes(save(name, make_noise({9, 7, rgba8}, 5)));
        for (int round = 0; round < 60; ++round) {
            QByteArray bytes = whole;
            bytes[random() % bytes.size()] = static_cast<char>(random());
            const QString error = load_error(put("changed", bytes), {.max_pixels = 1'000'000});
            EXPECT_TRUE(error.isEmpty() || error.contains("changed': ")) << error.toStdString();
            refused += error.isEmpty() ? 0 : 1;
        }
    }
    EXPECT_GT(refused, 40);
}

TEST_F(Refusal, JpegOdditiesOfCamerasAreAccepted) {
    const QByteArray plain = file_bytes(save("a.jpg", make_noise({16, 16, rgba8}, 6)));
    const Image expected = load_picture(path("a.jpg")).image;
    const qsizetype scan = plain.indexOf("\xff\xda");
    for (const QByteArray& odd : {QByteArray(plain).insert(scan, "gap"), plain + "a video follows",
                                  QByteArray(plain).replace(scan + 12, 1, QByteArray(1, 0))}) {
        const Picture picture = load_picture(put("odd.jpg", odd));
        EXPECT_EQ(level_difference(picture.image, expected), 0);
        EXPECT_TRUE(picture.notes.isEmpty());
    }
    const QByteArray padded = QByteArray(plain).insert(plain.size() - 2, QByteArray(5000, 0));
    EXPECT_EQ(level_difference(load_picture(put("padded.jpg", padded)).image, expected), 0);
}

TEST_F(Refusal, BadPnmValuesAreNamed) {
    EXPECT_TRUE(mentions(load_error(put("a", "P2 1 1 0 0")), "maxval must be"));
    EXPECT_TRUE(mentions(load_error(put("a", "P2 1 1 65536 0")), "maxval must be"));
    EXPECT_TRUE(mentions(load_error(put("a", "P2 1 1 9 10\n")), "above maxval"));
    EXPECT_TRUE(mentions(load_error(put("a", "P2 -1 1 9 1\n")), "a number was expected"));
    EXPECT_TRUE(mentions(load_error(put("a", "P2 0 1 9 1\n")), "no width"));
    EXPECT_TRUE(mentions(load_error(put("a", "P2 99999999999999999999 1 9 1\n")), "too large"));
}

TEST_F(Refusal, HeadersBeyondTheLimitAreRefusedUnread) {
    const Image small = make_noise({8, 8, rgba8}, 7);
    const auto patched = [&](const char* name, const QByteArray& landmark, int offset, const char* hex) {
        QByteArray bytes = file_bytes(save(name, small));
        const QByteArray patch = QByteArray::fromHex(hex);
        return bytes.replace(bytes.indexOf(landmark) + offset, patch.size(), patch);
    };
    for (const QByteArray& claim :
         {patched("a.png", "IHDR", 4, "0000ea600000ea60"), patched("a.jpg", "\xff\xc0", 5, "ea60ea60"),
          patched("a.bmp", "BM", 18, "60ea000060ea0000"), tiff_with({{256, 60000}, {257, 60000}}),
          QByteArray("GIF89a\x60\xea\x60\xea"), QByteArray("P6 60000 60000 255\n"),
          "RIFF" + QByteArray::fromHex("16000000") + "WEBPVP8X" +
              QByteArray::fromHex("0a000000020000005fea005fea00")}) {
        EXPECT_TRUE(mentions(load_error(put("huge", claim)), "60000 x 60000 pixels, more than the limit of 1000000000"))
            << claim.first(4).constData();
    }
    EXPECT_EQ(load_error(path("a.png"), {.max_pixels = 64}), "");
    EXPECT_TRUE(mentions(load_error(path("a.png"), {.max_pixels = 63}), "limit of 63"));
}

TEST_F(Refusal, AFailedAllocationIsAnError) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer cannot work under a limit on address space";
#endif
    const QByteArray claim = "P4 30000 30000\n";
    ASSERT_TRUE(QFile::resize(put("a.pbm", claim), claim.size() + 30000 * 30000 / 8));
    rlimit old{};
    getrlimit(RLIMIT_AS, &old);
    const rlim_t used = file_bytes("/proc/self/statm").split(' ')[0].toULongLong() * getpagesize();
    const rlimit tight{used + (rlim_t{400} << 20U), old.rlim_max};
    setrlimit(RLIMIT_AS, &tight);
    const QString error = load_error(path("a.pbm"));
    setrlimit(RLIMIT_AS, &old);
    EXPECT_TRUE(mentions(error, "a.pbm': not enough memory"));
}

TEST_F(Refusal, AStopCancelsLoadingAndSaving) {
    std::stop_source stop;
    stop.request_stop();
    const Image image = make_noise({8, 8, rgba8}, 8);
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.bmp", "a.ppm"}) {
        EXPECT_THROW(save_picture(path(name), image.view(), {}, {}, stop.get_token()), Cancelled) << name;
        EXPECT_FALSE(QFile::exists(path(name)));
        EXPECT_THROW(load_picture(save(name, image), {.stop = stop.get_token()}), Cancelled) << name;
    }
}

}  // namespace
}  // namespace warpshop::test
