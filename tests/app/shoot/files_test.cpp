#include "app/files/xmp_sidecars.h"
#include "app/recipe/versions.h"
#include "app/shoot/mover.h"
#include "app/shoot/previewer.h"
#include "gpu/filters/registry.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/test_data.h"

namespace warpshop {
namespace {

class ShootFiles : public CliTest {
protected:
    Stack with_logo() const {
        write_noise("elsewhere/logo.png", {8, 8}, 7);
        return {{parse_step("invert"), parse_step("overlay:file=" + path("elsewhere/logo.png").toStdString())}};
    }
    void edit(const QString& name, const Stack& stack) const {
        write_sidecar(EditFinder().find(path(name)).sidecar, fingerprint_of(path(name)), stack);
    }
    QByteArray exported(const QString& name) const {
        EXPECT_TRUE(ends(run({"apply", name, "--edits", "-o", "out.ppm"}), 0));
        return read("out.ppm");
    }
};

TEST_F(ShootFiles, AMovedFolderKeepsItsOverlaysAndAMissingOneIsNamed) {
    write_noise("shoot/a.png");
    write_noise("shoot/b.png", {37, 23}, 2);
    edit("shoot/a.png", with_logo());
    const QByteArray before = exported("shoot/a.png");
    shell("mkdir -p far/away; mv shoot far/away; rm -r elsewhere");
    EXPECT_EQ(exported("far/away/shoot/a.png"), before);
    shell("rm -r far/away/shoot/.warpshop-assets");
    EXPECT_TRUE(
        ends(run({"batch", "far/away/shoot", "--edits", "--output-dir", "out"}), 1, {"a.png", "logo.png", "missing"}));
    EXPECT_EQ(files("out"), QStringList("b.png"));
}

TEST_F(ShootFiles, MovingTakesEverySidecarAndNoOther) {
    for (const char* name : {"in/a.jpg", "in/a.jpg.png", "in/ab.jpg"}) write_noise(name);
    for (const char* name : {"in/a.NEF", "in/a_01.NEF.xmp", "in/a.NEF.pp3", "in/ab.jpg.xmp", "in/a.jpg.png.xmp"})
        write(name, "");
    const ShotFiles shot{path("in/a.jpg"), path("in/a.NEF")};
    edit("in/a.jpg", with_logo());
    keep_version(shot[0], "v1.0/ü", fingerprint_of(shot[0]), {{parse_step("grayscale")}});
    write_rating(shot, {}, {4});
    const QByteArray before = exported("in/a.jpg");
    shell("mkdir to");
    const ShotFiles moved = ShotMover().move(shot, path("to/b"));
    EXPECT_EQ(files("in"), (QStringList{".warpshop-assets", "a.jpg.png", "a.jpg.png.xmp", "ab.jpg", "ab.jpg.xmp"}));
    shell("rm -r in elsewhere");
    EXPECT_EQ(exported("to/b.jpg"), before);
    EXPECT_EQ(rating_of(moved), Rating{4});
    EXPECT_TRUE(mentions(files("to").join(' '), {"b_01.NEF.xmp", "b.NEF.pp3", "b.xmp"}));
    ASSERT_EQ(versions_of(moved[0]).size(), 1);
    EXPECT_EQ(versions_of(moved[0])[0].name, "v1.0/ü");
    EXPECT_EQ(load_recipe(versions_of(moved[0])[0].path).source, moved[0]);
}

TEST_F(ShootFiles, EditsThatWereLeftUnderAnOldNameMoveToo) {
    write_noise("in/a.png");
    edit("in/a.png", {{parse_step("fill")}});
    shell("mv in/a.png in/renamed.png; mkdir to");
    ShotMover().move({path("in/renamed.png")}, path("to/c"));
    EXPECT_EQ(files("to"), (QStringList{"c.png", "c.png.warpshop.json"}));
}

TEST_F(ShootFiles, MovingReplacesNothing) {
    write_noise("a.png");
    edit("a.png", {{parse_step("invert")}});
    write_rating({path("a.png")}, {}, {1});
    write("b.png", "another");
    write("c.png.xmp", "another's");
    write_noise("d.jpg");
    shell("touch -d 2020-01-01 stranger.NEF");
    const QStringList before = files();
    for (const char* stem : {"b", "c", "no/folder"}) EXPECT_THROW(ShotMover().move({path("a.png")}, path(stem)), Error);
    EXPECT_THROW(ShotMover().move({path("d.jpg")}, path("stranger")), Error);
    EXPECT_EQ(files(), before);
}

TEST_F(ShootFiles, TheTrashGetsTheSidecarsToo) {
    write_noise("a.png");
    edit("a.png", {{parse_step("invert")}});
    write_rating({path("a.png")}, {}, {1});
    QDir().mkpath(qEnvironmentVariable("XDG_DATA_HOME"));
    ShotMover().trash({path("a.png")});
    EXPECT_EQ(files(), QStringList());
    EXPECT_EQ(files(qEnvironmentVariable("XDG_DATA_HOME") + "/Trash/files"),
              (QStringList{"a.png", "a.png.warpshop.json", "a.png.xmp"}));
}

TEST_F(ShootFiles, ACachedThumbnailFollowsTheEditsAndTheOldOneGoes) {
    write_noise("a.png", {600, 400});
    ThumbnailCache cache;
    QDir(cache.folder()).removeRecursively();
    const auto thumbnail = [&](uint64_t max_pixels) {
        return Previewer(cache).make({.path = path("a.png"), .max_pixels = max_pixels}, {});
    };
    EXPECT_EQ(thumbnail(any_pixels).image.size(), QSize(320, 213));
    // With this limit it cannot have been decoded again.
    EXPECT_EQ(thumbnail(1).image.size(), QSize(320, 213));
    edit("a.png", {{parse_step("fill")}});
    EXPECT_TRUE(thumbnail(1).image.isNull());
    EXPECT_EQ(thumbnail(any_pixels).image.pixel(9, 9), qRgb(0, 0, 0));
    EXPECT_TRUE(thumbnail(1).is_edited);
    EXPECT_EQ(files(cache.folder()).size(), 1);
}

TEST_F(ShootFiles, TheCamerasThumbnailStandsInUprightUnlessThereAreEdits) {
    write_noise("a.jpg", {600, 400});
    write_noise("small.jpg", {160, 120});
    shell("exiftool -q -overwrite_original '-ThumbnailImage<=small.jpg' -Orientation#=6 a.jpg");
    ThumbnailCache cache;
    const auto first = [&] { return Previewer(cache).make({.path = path("a.jpg"), .may_be_rough = true}, {}); };
    EXPECT_TRUE(first().is_rough);
    EXPECT_EQ(first().image.size(), QSize(106, 160));
    edit("a.jpg", {{parse_step("fill")}});
    EXPECT_FALSE(first().is_rough);
}

TEST_F(ShootFiles, TheCacheKeepsToItsLimit) {
    constexpr qint64 limit = 200'000;
    ThumbnailCache cache(limit);
    const Image noise = make_noise({64, 64}, 1);
    const QImage image(reinterpret_cast<const uchar*>(noise.view().data), 64, 64, QImage::Format_RGBX8888);
    for (int number = 0; number < 200; ++number) cache.store(QString::number(number), "state", image, false);
    qint64 bytes = 0;
    for (const QFileInfo& file : QDir(cache.folder()).entryInfoList(QDir::Files)) bytes += file.size();
    EXPECT_LE(bytes, limit);
    EXPECT_GT(bytes, limit / 2);
    bool is_edited = false;
    EXPECT_FALSE(cache.find("199", "state", is_edited).isNull());
}

TEST_F(ShootFiles, ARawIsGlancedAtByItsPreview) {
    WARPSHOP_NEED_TEST_DATA();
    const QString raw = QString::fromStdString(test::test_data("images/raw/panasonic_lx7.rw2"));
    const Picture glance = load_picture(raw, {.enough_pixels = 300});
    EXPECT_EQ(glance.metadata.origin.capture, nullptr);
    EXPECT_LT(glance.image.info().width, 600);
    EXPECT_NE(load_picture(raw, {.enough_pixels = 30'000}).metadata.origin.capture, nullptr);
}

}  // namespace
}  // namespace warpshop
