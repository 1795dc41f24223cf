#include "benchmark/drag_rows.h"

#include <QElapsedTimer>
#include <QThread>

#include "app/files/load.h"
#include "app/render/renderer.h"
#include "benchmark/landscape.h"
#include "gpu/bench/statistics.h"
#include "gpu/core/error.h"

namespace warpshop {

void measure_drag(const Settings& settings, Report& report) {
    report.begin(
        QStringLiteral("A frame of a drag in a 1920x1080 window, over that of the whole picture, on %1 threads")
            .arg(QThread::idealThreadCount()),
        "ratio", "whole_ms");
    const auto source = std::make_shared<const Image>(settings.photo.isEmpty() ? make_noise({5472, 3648}, 1)
                                                                               : load_picture(settings.photo).image);
    for (const bool fit : {true, false}) {
        const QString name = fit ? "drag fitted" : "drag at 100%";
        if (!report.wants(name)) continue;
        ScreenFeed feed(nullptr);
        Renderer renderer({.engine = {.device = {DeviceChoice::Kind::cpu}}}, feed);
        // What the Photo layout leaves of that window for the picture.
        RenderRequest request{{source, landscape_edit(), nullptr, {.width = 1545, .height = 881, .fit = fit}}};
        const auto time_moves = [&](auto make_frame, int moves) {
            std::vector<double> times;
            for (int move = 0; move < moves; ++move) {
                Step& first = request.scene.stack.steps[0];
                first.set("stops", first.number("stops") + 0.01);
                QElapsedTimer clock;
                clock.start();
                const FramePointer frame = (renderer.*make_frame)(request, {});
                if (!frame || !frame->surface) throw Error("a frame was not made");
                times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
            }
            return summarize(times).median;
        };
        const double whole = time_moves(&Renderer::exact, 5);
        const double draft = time_moves(&Renderer::draft, 25);
        report.add({.name = name, .figure = draft / whole, .target = 0.1, .peer = whole, .milliseconds = draft});
    }
}

}  // namespace warpshop
