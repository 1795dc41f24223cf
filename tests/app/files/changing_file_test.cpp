#include <unistd.h>

#include <thread>

#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

using ChangingFile = FileTest;

TEST_F(ChangingFile, OneThatIsRewrittenWhileItIsReadIsAnErrorOrWhole) {
    for (const char* name : {"a.bmp", "a.png", "a.jpg", "a.tif"}) {
        const QByteArray bytes = file_bytes(save(name, make_noise({700, 500, rgba8}, 1)));
        const Image expected = picture(name);
        const std::jthread writer([&](const std::stop_token& stop) {
            while (!stop.stop_requested()) put(name, bytes);
        });
        for (int round = 0; round < 40; ++round) {
            const QString error = error_of([&] {
                EXPECT_EQ(std::memcmp(picture(name).view().data, expected.view().data, expected.info().bytes()), 0);
            });
            EXPECT_TRUE(error.isEmpty() || error.contains(name)) << error.toStdString();
        }
    }
}

TEST_F(ChangingFile, ASaveReplacesOnlyTheVersionThatItWasToldTo) {
    const auto write_over = [&](const FileVersion& replaced, const QByteArray& intruder) {
        return error_of([&] {
            const auto write = [&](QIODevice& file) {
                if (!intruder.isEmpty()) put("a", intruder);
                write_all(file, "ours");
            };
            write_atomically(path("a"), write, replaced);
        });
    };
    EXPECT_TRUE(mentions(write_over({}, "first"), "not replaced"));
    EXPECT_EQ(read("a"), "first");
    EXPECT_TRUE(mentions(write_over(FileVersion::at(path("a")), "second"), "changed it"));
    EXPECT_EQ(read("a"), "second");
    EXPECT_EQ(write_over(FileVersion::at(path("a")), {}), "");
    EXPECT_EQ(read("a"), "ours");
    EXPECT_EQ(files(), QStringList("a"));
}

TEST_F(ChangingFile, AHugeFileIsRefusedByItsHeaderUnread) {
    ASSERT_TRUE(QFile::resize(put("a.ppm", "P6 200000 200000 255\n"), qint64{120} << 30));
    EXPECT_TRUE(mentions(load_error(path("a.ppm")), "more than the limit"));
    ASSERT_TRUE(QFile::resize(put("film.png", "no picture"), qint64{120} << 30));
    EXPECT_TRUE(mentions(load_error(path("film.png")), "is not a PNG"));
}

}  // namespace
}  // namespace warpshop::test
