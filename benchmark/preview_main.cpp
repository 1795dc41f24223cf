#include <QApplication>
#include <QTemporaryDir>

#include "app/render/render_worker.h"
#include "benchmark/preview_latency.h"
#include "benchmark/shoot_rows.h"
#include "ui/widgets/theme.h"

int main(int argc, char** argv) {
    using namespace warpshop;
    // The default layout is measured, and the user's settings and autosaves are left alone.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"})
        qputenv(variable, home.path().toLocal8Bit());
    prepare_opengl();
    const QApplication application(argc, argv);
    theme::apply();
    return run_sections({{"preview", measure_preview}, {"shoot", measure_shoot}});
}
