#include <gtest/gtest.h>

#include <QCoreApplication>
#include <QTemporaryDir>

#include "app/marks/application.h"

int main(int argc, char** argv) {
    constexpr int skipped = 77;
    testing::InitGoogleTest(&argc, argv);

    // The user's settings, presets and autosaves stay out of reach.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
        qputenv(variable, home.filePath(variable).toLocal8Bit());
    }
    const QCoreApplication application(argc, argv);

    warpshop::lend_codecs_and_fonts();
    const int status = RUN_ALL_TESTS();
    return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? skipped : status;
}
