#include "benchmark/shoot_rows.h"

#include <sys/resource.h>

#include <QKeyEvent>
#include <QScrollBar>
#include <QTemporaryDir>

#include "app/render/render_worker.h"
#include "benchmark/events.h"
#include "gpu/bench/stopwatch.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_filter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/shoot/cull_page.h"
#include "ui/shoot/loupe.h"
#include "ui/window/main_window.h"

namespace warpshop {
namespace {

void pause_for(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

bool shows_all_thumbnails(const QListView& grid) {
    for (QModelIndex shot = grid.model()->index(0, 0); shot.isValid(); shot = shot.siblingAtRow(shot.row() + 1)) {
        if (grid.visualRect(shot).top() >= grid.viewport()->height()) return true;
        if (!shot.data(Qt::DecorationRole).isValid()) return false;
    }
    return false;
}

/// Of each frame, while the thumbnails that come into view are being made.
std::vector<double> scrolling_times(QListView& grid) {
    std::vector<double> times;
    for (int frame = 0; frame < 400; ++frame) {
        times.push_back(milliseconds_of([&] {
            grid.verticalScrollBar()->setValue(frame < 200 ? frame * 40
                                                           : frame * grid.verticalScrollBar()->maximum() / 400);
            QApplication::processEvents();
        }));
        pause_for(16);
    }
    return times;
}

/// From the key to the next picture's own preview, painted. Each is looked at for a quarter of a second.
std::vector<double> stepping_times(Filmstrip& strip, CullPage& page) {
    QString shown;
    const QObject listener;
    QObject::connect(&page.loupe(), &Loupe::painted_sharp, &listener, [&shown](const QString& path) { shown = path; });
    const auto wait_for_it = [&] {
        run_events_until("it is shown", [&] { return shown == path_at(strip.currentIndex()); });
    };
    page.show_large(1);
    wait_for_it();
    std::vector<double> times;
    for (int step = 0; step < 40; ++step) {
        pause_for(250);
        times.push_back(milliseconds_of([&] {
            QKeyEvent key(QEvent::KeyPress, Qt::Key_Right, Qt::NoModifier);
            QApplication::sendEvent(&page.loupe(), &key);
            wait_for_it();
        }));
    }
    return times;
}

}  // namespace

void measure_shoot(const Settings& settings, Report& report) {
    if (settings.photo.isEmpty()) throw Error("it needs a camera's JPEG or RAW file as --photo");
    const QFileInfo photo(settings.photo);
    const QTemporaryDir folder;
    for (int number = 0; number < 10'000; ++number)
        QFile::link(photo.absoluteFilePath(), folder.filePath(QString::number(number) + '.' + photo.suffix()));
    Document document;
    RenderWorker worker({.engine = {.device = settings.device}});
    MainWindow window(document, worker, {.layout = Layout::photo});
    window.setGeometry(0, 0, 1920, 1080);
    window.show();
    Filmstrip& strip = *window.findChild<Filmstrip*>();
    CullPage& page = *window.findChild<CullPage*>();
    auto& grid = *qobject_cast<QListView*>(page.focusProxy());
    strip.browse();
    pause_for(500);

    report.begin(QString("Culling 10,000 of %1 in a 1920x1080 window, in ms or MB").arg(photo.fileName()), "figure",
                 {});
    const auto add = [&](const QString& name, double figure, double target) {
        if (report.wants(name)) report.add({.name = name, .figure = figure, .target = target});
    };
    for (const char* name : {"first screen of thumbnails", "the same from the cache"}) {
        strip.shots().set_paths({});
        const double time = milliseconds_of([&] {
            window.open(folder.path());
            run_events_until("the screen is full", [&] { return shows_all_thumbnails(grid); });
            grid.viewport()->repaint();
        });
        add(name, time, 2000);
    }
    std::vector<double> frames = scrolling_times(grid);
    std::ranges::sort(frames);
    add("a frame of scrolling, p95", frames.at(frames.size() * 95 / 100), 1000.0 / 60);
    add("the next picture, slowest of 40", std::ranges::max(stepping_times(strip, page)), 100);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    add("peak memory", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6, 500);
}

}  // namespace warpshop
