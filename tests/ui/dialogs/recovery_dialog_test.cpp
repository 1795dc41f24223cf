#include "ui/dialogs/recovery_dialog.h"

#include <QLabel>
#include <QPushButton>
#include <QTest>

#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

class RecoveryOffer : public ScratchTest {
protected:
    void SetUp() override {
        write_noise("photo.png");
        WorkFolder(path("kept/work-1"))
            .write({std::make_shared<Picture>(load_picture(path("photo.png"), {.hashes = true})), path("photo.png"),
                    "photo.png"},
                   {edits});
        dialog.emplace(WorkFolder::claim_abandoned(path("kept")), default_max_pixels);
        dialog->show();
        ASSERT_TRUE(QTest::qWaitForWindowExposed(&*dialog));
    }

    void click(const QString& name) {
        for (QPushButton* button : dialog->findChildren<QPushButton*>()) {
            if (button->accessibleName() == name) return QTest::mouseClick(button, Qt::LeftButton);
        }
        FAIL() << "no button is called " << name.toStdString();
    }

    size_t offered_next_time() {
        dialog.reset();
        return WorkFolder::claim_abandoned(path("kept")).size();
    }

    const std::vector<Step> edits{parse_step("box:radius=3")};
    std::optional<RecoveryDialog> dialog;
};

TEST_F(RecoveryOffer, EnterRecoversThePictureAndItsSteps) {
    QTest::keyClick(&*dialog, Qt::Key_Return);
    ASSERT_TRUE(QTest::qWaitFor([&] { return dialog->work().has_value(); }, 10'000));
    EXPECT_EQ(dialog->work()->stack.steps, edits);
    EXPECT_EQ(dialog->work()->source.picture->image.info().width, 37);
    EXPECT_FALSE(dialog->isVisible());
}

TEST_F(RecoveryOffer, LaterKeepsTheWork) {
    click("Later");
    EXPECT_FALSE(dialog->isVisible() || dialog->work());
    EXPECT_EQ(offered_next_time(), 1);
}

TEST_F(RecoveryOffer, DiscardDeletesIt) {
    click("Discard");
    EXPECT_FALSE(dialog->isVisible() || dialog->work());
    EXPECT_EQ(offered_next_time(), 0);
    EXPECT_TRUE(files("kept").isEmpty());
}

TEST_F(RecoveryOffer, AMissingSourceIsNamedAndLosesNothing) {
    QFile::remove(path("photo.png"));
    click("Recover");
    const QLabel* problem = dialog->findChildren<QLabel*>().last();
    ASSERT_TRUE(QTest::qWaitFor([&] { return problem->isVisible(); }, 10'000));
    EXPECT_TRUE(mentions(problem->text(), {"photo.png", "recipe.json"}));
    EXPECT_EQ(offered_next_time(), 1);
}

}  // namespace
}  // namespace warpshop
