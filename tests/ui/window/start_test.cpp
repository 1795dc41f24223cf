#include <QDir>
#include <QOpenGLContext>

#include "tests/ui/window/editor_test.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

using Starting = EditorTest;

TEST_F(Starting, WithNoDisplayItSaysSoAndNamesTheCommandLine) {
    for (const QString display : {"-u DISPLAY", "DISPLAY=:no-such"}) {
        run_shell("env -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM " + display + " warpshop 2>log; test $? = 1");
        EXPECT_TRUE(mentions(read("log"), {"no display", "warpshop-cli"}));
    }
}

TEST_F(Starting, EveryIconShows) {
    const QFileInfoList files = QDir(":/icons").entryInfoList();
    ASSERT_FALSE(files.isEmpty());
    for (const QFileInfo& file : files) {
        const QImage drawn = theme::icon(qPrintable(file.baseName())).pixmap(20).toImage();
        QImage blank = drawn;
        blank.fill(0);
        EXPECT_NE(drawn, blank) << file.fileName().toStdString();
    }
}

TEST_F(Starting, DesktopOpenGlIsAskedForByName) {
    EXPECT_EQ(QSurfaceFormat::defaultFormat().renderableType(), QSurfaceFormat::OpenGL);
    EXPECT_FALSE(QOpenGLContext::globalShareContext()->isOpenGLES());
}

}  // namespace
}  // namespace warpshop
