#include <gtest/gtest.h>

#include <QApplication>
#include <QTemporaryDir>

#include "app/marks/application.h"
#include "app/render/render_worker.h"
#include "ui/leak_check.h"
#include "ui/widgets/theme.h"

int main(int argc, char** argv) {
    constexpr int skipped = 77;
    testing::InitGoogleTest(&argc, argv);

    // The user's settings, presets and autosaves stay out of reach.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
        qputenv(variable, home.filePath(variable).toLocal8Bit());
    }
    // With no address, D-Bus forks to find a bus, and the child can deadlock in AddressSanitizer's allocator.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    warpshop::prepare_opengl();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("warpshop");
    QApplication::setApplicationName("warpshop");
    warpshop::theme::apply();

    warpshop::lend_codecs_and_fonts();
    const int status = RUN_ALL_TESTS();
    warpshop::check_for_leaks();
    return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? skipped : status;
}
