#include "app/files/atomic_file.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <QDir>
#include <chrono>
#include <random>
#include <thread>

#include "gpu/core/error.h"
#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

using AtomicFile = FileTest;

TEST_F(AtomicFile, FailedWritesLeaveTheOldFile) {
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.bmp", "a.ppm"}) {
        // The small one fails only when the buffer is flushed.
        for (const int side : {20, 200}) {
            const Image image = make_noise({side, side, rgba8}, 1);
            put(name, "old");
            rlimit old{};
            getrlimit(RLIMIT_FSIZE, &old);
            const rlimit tight{100, old.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const QString error = error_of([&] { save(name, image); });
            setrlimit(RLIMIT_FSIZE, &old);
            EXPECT_TRUE(mentions(error, name + QString("': File too large")));
            EXPECT_EQ(file_bytes(path(name)), "old");
        }
    }
    EXPECT_EQ(files().size(), 6);
}

TEST_F(AtomicFile, AnExceptionLeavesNothing) {
    const auto half = [](QIODevice& file) {
        write_all(file, "half");
        throw Error("no more");
    };
    EXPECT_TRUE(mentions(error_of([&] { write_atomically(path("a"), half); }), "/a': no more"));
    EXPECT_TRUE(files().isEmpty());
}

TEST_F(AtomicFile, NamesWhatStandsInTheWay) {
    EXPECT_TRUE(
        mentions(error_of([&] { write_atomically(path("gone/a"), "new"); }), "gone/a': its folder does not exist"));
    EXPECT_TRUE(mentions(error_of([&] { write_atomically(path("."), "new"); }), "it is a folder"));
}

TEST_F(AtomicFile, ReadOnlyFoldersAndFilesAreLeftAlone) {
    shell(
        "mkdir shut open; printf old >shut/a; printf old >open/a; chmod 666 shut/a; chmod 444 open/a; "
        "chmod 555 shut; chmod 777 open; chmod 755 .");
    const pid_t child = fork();
    if (child == 0) {
        // Root may write anywhere.
        constexpr uid_t nobody = 65534;
        if (geteuid() == 0 && setuid(nobody) != 0) _exit(2);
        const bool named = error_of([&] { write_atomically(path("shut/a"), "new"); }).contains("Permission denied") &&
                           error_of([&] { write_atomically(path("open/a"), "new"); }).contains("read-only");
        _exit(named ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(shell("cat shut/a open/a; chmod 755 shut"), "oldold");
}

TEST_F(AtomicFile, KeepsPermissionsAndWritesThroughLinks) {
    shell("mkdir far; printf old >far/a; chmod 640 far/a; ln -s far/a first; ln -s first second; ln -s far/b dangling");
    write_atomically(path("second"), "new");
    write_atomically(path("dangling"), "made");
    EXPECT_EQ(shell("stat -c %a far/a; readlink first second dangling; cat far/a far/b"),
              "640\nfar/a\nfirst\nfar/b\nnewmade");
    EXPECT_EQ(shell("touch plain; stat -c %a plain"), shell("stat -c %a far/b"));
}

TEST_F(AtomicFile, APipeIsWrittenToAndNotReplaced) {
    ASSERT_EQ(mkfifo(qPrintable(path("pipe")), 0600), 0);
    const std::jthread writer([&] { write_atomically(path("pipe"), "through"); });
    EXPECT_EQ(shell("cat pipe; test -p pipe"), "through");
}

TEST_F(AtomicFile, TwoHundredKillsNeverDamageTheFile) {
    // PNM, because a child of a process with threads cannot use the other codecs' pools. All share the writing.
    const std::array images{make_noise({400, 300, rgba8}, 1), make_noise({300, 500, rgba8}, 2)};
    const std::array wholes{file_bytes(save("a.ppm", images[0])), file_bytes(save("a.ppm", images[1]))};
    std::mt19937 random(1);
    std::array<int, 2> found{};
    for (int round = 0; round < 200; ++round) {
        std::array<int, 2> started{};
        ASSERT_EQ(pipe(started.data()), 0);
        const pid_t child = fork();
        ASSERT_GE(child, 0);
        if (child == 0) {
            for (int turn = round;; ++turn) {
                save("a.ppm", images.at(turn % 2));
                if (turn == round) close(started[1]);
            }
        }
        close(started[1]);
        char nothing = 0;
        EXPECT_EQ(::read(started[0], &nothing, 1), 0);
        close(started[0]);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        const auto* const whole = std::ranges::find(wholes, file_bytes(path("a.ppm")));
        ASSERT_NE(whole, wholes.end()) << "after kill " << round;
        ++found.at(whole - wholes.begin());
    }
    EXPECT_GT(std::min(found[0], found[1]), 0);
}

}  // namespace
}  // namespace warpshop::test
