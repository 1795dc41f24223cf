#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QStringEncoder>
#include <csignal>
#include <random>
#include <thread>

#include "app/files/metadata/facts.h"
#include "app/files/xmp_sidecars.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/test_data.h"

namespace warpshop {
namespace {

using Flag = Rating::Flag;

class Ratings : public CliTest {
protected:
    void SetUp() override {
        write_noise("a.jpg");
        write("a.NEF", "only its name counts");
    }

    ShotFiles shot() const { return {path("a.NEF"), path("a.jpg")}; }
    void rate(const Rating& rating) const { write_rating(shot(), rating_of(shot()), rating); }
    QString tags(const QString& arguments) const { return shell("exiftool -s3 " + arguments).out.simplified(); }
    QString all_but_the_stars(const QString& name) const {
        return shell("exiftool -G1 -struct -XMP:all -x XMPToolkit -x Rating " + name + " | sort").out;
    }
};

TEST_F(Ratings, ARawAndItsJpegAreOneShot) {
    EXPECT_EQ(shots_among({"d/a.JPG", "d/a.NEF", "d/a.tif", "d/b.cr3", "d/b.hif", "e/b.jpg", "d/c.dng", "d/c.nef"}),
              (QList<ShotFiles>{
                  {"d/a.NEF", "d/a.JPG"}, {"d/a.tif"}, {"d/b.cr3", "d/b.hif"}, {"e/b.jpg"}, {"d/c.dng"}, {"d/c.nef"}}));
    EXPECT_EQ(shot_of(path("a.jpg")), (ShotFiles{path("a.jpg"), path("a.NEF")}));
}

TEST_F(Ratings, ExifToolReadsOursWhereEachProgramLooks) {
    const QByteArray original = read("a.jpg");
    rate({4, Flag::picked, "Blue"});
    for (const char* name : {"a.NEF.xmp", "a.jpg.xmp", "a.xmp"})
        EXPECT_EQ(tags(QString("-n -Rating -Label -ColorLabel -PickLabel ") + name), "4 Blue 5 3") << name;
    rate({0, Flag::rejected});
    EXPECT_EQ(tags("-Rating -Label a.xmp"), "-1");
    EXPECT_EQ(rating_of(shot()), (Rating{0, Flag::rejected}));
    EXPECT_EQ(read("a.jpg"), original);
}

TEST_F(Ratings, WeReadTheirsAndTheNewestCounts) {
    shell("exiftool -q -overwrite_original -XMP:Rating=3 a.jpg");
    EXPECT_EQ(rating_of({path("a.jpg")}), Rating{3});
    write("a.NEF.xmp", read(":/data/darktable.xmp"));
    EXPECT_EQ(rating_of(shot()), (Rating{2, Flag::none, "Green"}));
    write("a.XMP", QStringEncoder(QStringEncoder::Utf16LE,
                                  QStringEncoder::Flag::WriteBom)(QString(read(":/data/lightroom.xmp"))));
    shell("touch -d '-1 hour' a.NEF.xmp");
    EXPECT_EQ(rating_of(shot()), (Rating{4, Flag::picked, "To Print"}));
    shell("touch -d '-1 hour' a.XMP; exiftool -q -n -XMP-digiKam:PickLabel=1 -XMP-digiKam:ColorLabel=2 a.jpg.xmp");
    EXPECT_EQ(rating_of(shot()), (Rating{0, Flag::rejected, "Orange"}));
    // A TIFF that was made from the RAW has a rating of its own.
    write_noise("a.tif");
    EXPECT_EQ(rating_of({path("a.tif")}), Rating());
    EXPECT_EQ(rating_of({path("a.NEF.jpg")}), Rating());
}

TEST_F(Ratings, OtherProgramsSidecarsStayWhole) {
    for (const char* name : {":/data/darktable.xmp", ":/data/lightroom.xmp"}) {
        shell("rm -f *.xmp");
        write("a.NEF.xmp", read(name));
        const QString before = all_but_the_stars("a.NEF.xmp");
        ASSERT_TRUE(before.contains("blendop_params", Qt::CaseInsensitive) || before.contains("d 0.3 0.4"));
        Rating rating = rating_of(shot());
        rating.stars = 5;
        rate(rating);
        EXPECT_EQ(all_but_the_stars("a.NEF.xmp").toStdString(), before.toStdString());
        EXPECT_EQ(tags("-Rating a.NEF.xmp"), "5");
    }
    write("a.NEF.xmp", read(":/data/darktable.xmp"));
    rate({1, Flag::none, "Yellow"});
    EXPECT_EQ(tags("-Colorlabels a.NEF.xmp"), "1");
}

TEST_F(Ratings, ADamagedSidecarIsNotReplaced) {
    const QByteArray half = read(":/data/darktable.xmp").left(900);
    write("a.NEF.xmp", half);
    EXPECT_TRUE(mentions(refusal<Error>([&] { rate({5}); }), {"a.NEF.xmp"}));
    EXPECT_EQ(read("a.NEF.xmp"), half);
    EXPECT_EQ(files().size(), 3);
}

TEST_F(Ratings, TheyReachTheExportWithoutTheOtherProgramsEdits) {
    write("a.NEF.xmp", read(":/data/darktable.xmp"));
    write("a.xmp", read(":/data/lightroom.xmp"));
    rate({5, Flag::none, "Red"});
    ASSERT_TRUE(ends(run({"apply", "a.jpg", "-o", "out.jpg", "--strip", "private"}), 0));
    EXPECT_EQ(tags("-Rating -Label -Subject -Rights out.jpg"), "5 Red harbour, 港 © The studio");
    EXPECT_EQ(tags("-XMP-darktable:all -XMP-crs:all -GPSLatitude out.jpg"), "");
    ASSERT_TRUE(ends(run({"apply", "a.jpg", "-o", "bare.jpg", "--strip", "all"}), 0));
    EXPECT_EQ(tags("-XMP:all bare.jpg"), "");
}

TEST_F(Ratings, AFullDiskLosesNone) {
    write("a.NEF.xmp", read(":/data/darktable.xmp"));
    rate({3});
    const QByteArray before = read("a.NEF.xmp");
    rlimit old{};
    getrlimit(RLIMIT_FSIZE, &old);
    const rlimit tight{100, old.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    const QString error = refusal<Error>([&] { rate({5}); });
    setrlimit(RLIMIT_FSIZE, &old);
    EXPECT_TRUE(mentions(error, {".xmp", "too large"}));
    EXPECT_EQ(rating_of(shot()), Rating{3});
    EXPECT_EQ(read("a.NEF.xmp"), before);
}

TEST_F(Ratings, AKillAtAnyMomentLosesNone) {
    write("a.NEF.xmp", read(":/data/darktable.xmp"));
    std::mt19937 random(1);
    for (int round = 0; round < 60; ++round) {
        std::array<int, 2> reports{};
        ASSERT_EQ(pipe(reports.data()), 0);
        const pid_t child = fork();
        ASSERT_GE(child, 0);
        for (char stars = 1; child == 0; stars = static_cast<char>(stars % most_stars + 1)) {
            rate({stars});
            if (::write(reports[1], &stars, 1) != 1) _exit(1);
        }
        close(reports[1]);
        char stored = 0;
        ASSERT_EQ(::read(reports[0], &stored, 1), 1);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        while (::read(reports[0], &stored, 1) == 1) continue;
        close(reports[0]);
        const int found = rating_of(shot()).stars;
        ASSERT_TRUE(found == stored || found == stored % most_stars + 1) << "after kill " << round;
        ASSERT_TRUE(read("a.NEF.xmp").contains("gz11eJxjYGBg+/A=="));
    }
}

TEST_F(Ratings, TheExposureIsAsExifToolReadsIt) {
    WARPSHOP_NEED_TEST_DATA();
    for (const char* name : {"raw/nikon_d2h.nef", "raw/panasonic_lx7.rw2", "raw/canon_g2.crw", "jpeg/exif_gps.jpg",
                             "heic/iphone8plus_portrait_p3.heic"}) {
        const QString file = QString::fromStdString(test::test_data("images/")) + name;
        const Facts facts = facts_of(file);
        const auto theirs = [&](const char* tag) { return tags(QString("-n -%1 '%2'").arg(tag, file)).toDouble(); };
        EXPECT_NEAR(facts.seconds, theirs("ShutterSpeed"), 0.05 * facts.seconds) << name;
        EXPECT_NEAR(facts.f_number, theirs("Aperture"), 0.1) << name;
        EXPECT_EQ(facts.iso, theirs("ISO")) << name;
    }
    EXPECT_EQ((Facts{.seconds = 0.004, .f_number = 2.8, .focal_length = 50, .iso = 200}.exposure()),
              "1/250 s   f/2.8   ISO 200   50 mm");
}

}  // namespace
}  // namespace warpshop
