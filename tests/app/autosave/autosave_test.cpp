#include "app/autosave/autosave.h"

#include <sys/wait.h>

#include <QSignalSpy>
#include <QTest>
#include <QUndoStack>
#include <csignal>

#include "app/recipe/recipe.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

class Autosaving : public ScratchTest {
protected:
    Document::Source file_source(const QString& name = "photo.png") const {
        write_noise(name);
        return {std::make_shared<const Picture>(load_picture(path(name), {.hashes = true})), path(name), name};
    }

    /// The steps of each recipe on disk.
    std::vector<std::vector<Step>> kept() const {
        std::vector<std::vector<Step>> all;
        for (const QString& folder : files("kept")) {
            try {
                all.push_back(load_recipe(path("kept/" + folder + "/recipe.json")).stack.steps);
            } catch (const Error&) {
                // A lock, or a folder that is being made or removed.
            }
        }
        return all;
    }

    bool soon_kept(const std::vector<std::vector<Step>>& expected) const {
        return QTest::qWaitFor([&] { return kept() == expected; }, 10'000);
    }

    /// Leaves on disk what a killed window would have.
    void abandon(const Document::Source& source, const std::vector<Step>& steps) const {
        WorkFolder(path("kept/work-killed")).write(source, {steps});
        // A child has none of the codecs' threads, so it only leaves its lock behind.
        const pid_t child = fork();
        if (child == 0) {
            QLockFile lock(path("kept/work-killed.lock"));
            std::ignore = raise(lock.tryLock() ? SIGKILL : SIGTERM);
        }
        int status = 0;
        waitpid(child, &status, 0);
        ASSERT_EQ(WTERMSIG(status), SIGKILL);
    }

    std::vector<std::shared_ptr<WorkFolder>> offered() const { return WorkFolder::claim_abandoned(path("kept")); }

    const std::vector<Step> edits{parse_step("box:radius=3"), parse_step("gain:scale=2")};
    Document document;
    std::optional<Autosave> autosave{std::in_place, &document, nullptr, path("kept")};
};

TEST_F(Autosaving, KeepsEditsUntilTheyAreSavedOrUndone) {
    document.open(file_source(), {});
    document.add_step(edits[0]);
    EXPECT_TRUE(soon_kept({{edits[0]}}));
    document.history()->undo();
    EXPECT_TRUE(soon_kept({}));
    document.edit(edits, 0, "Two steps");
    EXPECT_TRUE(soon_kept({edits}));
    document.set_saved_stack(Stack{edits});
    EXPECT_TRUE(soon_kept({}));
}

TEST_F(Autosaving, WritesDuringAnEndlessDrag) {
    document.open(file_source());
    document.begin_drag();
    int radius = 0;
    EXPECT_TRUE(QTest::qWaitFor(
        [&] {
            document.set_value(0, "radius", 1.0 + ++radius % 100);
            return !kept().empty();
        },
        10'000));
}

TEST_F(Autosaving, AnOrderlyEndLeavesNothing) {
    document.open(file_source(), {});
    document.edit(edits, 0, "Two steps");
    ASSERT_TRUE(soon_kept({edits}));
    autosave.reset();
    EXPECT_TRUE(files("kept").isEmpty());
}

TEST_F(Autosaving, WindowsDoNotDisturbEachOther) {
    document.open(file_source(), {});
    document.edit(edits, 0, "Two steps");
    ASSERT_TRUE(soon_kept({edits}));
    {
        Document second;
        const Autosave second_autosave(&second, nullptr, path("kept"));
        second.open(document.source(), {});
        second.add_step(edits[1]);
        ASSERT_TRUE(QTest::qWaitFor([&] { return kept().size() == 2; }, 10'000));
        EXPECT_TRUE(offered().empty());
    }
    EXPECT_EQ(kept(), std::vector<std::vector<Step>>{edits});
}

TEST_F(Autosaving, KilledWorkIsOfferedToOneWindowAndNeverUnguarded) {
    abandon(file_source(), edits);
    auto folders = offered();
    ASSERT_EQ(folders.size(), 1);
    EXPECT_TRUE(offered().empty());
    EXPECT_EQ(folders[0]->summary().steps, 2);
    RecoveredWork work = folders[0]->recover();
    folders.clear();
    EXPECT_EQ(work.source.path, path("photo.png"));
    EXPECT_EQ(work.stack.steps, edits);
    EXPECT_TRUE(work.doubt.isEmpty());

    document.open(work.source, work.stack);
    document.set_saved_stack(std::nullopt);
    autosave->take_over(std::move(work.claim));
    EXPECT_TRUE(QTest::qWaitFor([&] { return !QFile::exists(path("kept/work-killed")); }, 10'000));
    EXPECT_EQ(kept(), std::vector<std::vector<Step>>{edits});
}

TEST_F(Autosaving, APastedSourceComesBackExactly) {
    for (const PixelFormat format : {PixelFormat::rgba8, PixelFormat::rgba32f}) {
        const auto pasted = std::make_shared<const Picture>(Picture{make_noise({9, 5, format, true}, 1), {}, {}});
        abandon({pasted, {}, "Pasted"}, edits);
        const RecoveredWork work = offered().at(0)->recover();
        const Image& image = work.source.picture->image;
        ASSERT_EQ(image.info(), pasted->image.info());
        EXPECT_EQ(std::memcmp(image.view().data, pasted->image.view().data, image.info().bytes()), 0);
        EXPECT_TRUE(work.source.path.isEmpty());
        EXPECT_EQ(work.source.name, "Pasted");
    }
}

TEST_F(Autosaving, EditsAreNotAppliedTwiceAfterASaveOverTheSource) {
    abandon(file_source(), edits);
    write_noise("photo.png", {20, 20}, 2);
    const RecoveredWork work = offered().at(0)->recover();
    ASSERT_EQ(work.stack.steps.size(), 2);
    EXPECT_TRUE(mentions(work.doubt, {"photo.png", "saved since"}));
}

TEST_F(Autosaving, MasksAndThePrecisionComeBack) {
    Stack stack{{parse_step("box:opacity=0.5")}, Precision::full};
    stack.steps[0].set_mask({{.form = Form::brush, .strokes = Strokes().with({{{0.1F, 0.2F, 0.3F}}})}});
    const Document::Source source = file_source();
    WorkFolder(path("kept/work-left")).write(source, stack);
    EXPECT_EQ(WorkFolder::claim_abandoned(path("kept")).at(0)->recover().stack, stack);
}

TEST_F(Autosaving, AFolderOfTheFirstReleaseOpens) {
    const Document::Source source = file_source();
    const QFileInfo file(source.path);
    ASSERT_TRUE(QDir().mkpath(path("kept/work-old")));
    write("kept/work-old/origin.json",
          QString(R"({"name": "photo.png", "pasted": false, "stamp": "%1 %2", "warpshop_recovery": 1})")
              .arg(file.size())
              .arg(file.lastModified().toMSecsSinceEpoch())
              .toUtf8());
    write("kept/work-old/recipe.json", R"({"warpshop": 1, "source": "../../photo.png", "steps": [
        {"filter": "box", "parameters": {"radius": 3, "iterations": 1, "border": "clamp"}}]})");
    const RecoveredWork work = WorkFolder::claim_abandoned(path("kept")).at(0)->recover();
    EXPECT_EQ(work.stack, Stack{{parse_step("box:radius=3")}});
    EXPECT_EQ(work.doubt, QString());
}

TEST_F(Autosaving, WorkWhoseSourceIsMissingStays) {
    abandon(file_source(), edits);
    QFile::remove(path("photo.png"));
    EXPECT_TRUE(mentions(refusal<Error>([&] { offered().at(0)->recover(); }), {"photo.png"}));
    EXPECT_EQ(offered().size(), 1);
}

TEST_F(Autosaving, AFailureIsToldAndWritingGoesOnLater) {
    write("kept", "in the way");
    QSignalSpy failures(&*autosave, &Autosave::failed);
    document.open(file_source(), {});
    document.add_step(edits[0]);
    ASSERT_TRUE(failures.wait(10'000));
    QFile::remove(path("kept"));
    document.add_step(edits[1]);
    EXPECT_TRUE(soon_kept({edits}));
}

}  // namespace
}  // namespace warpshop
