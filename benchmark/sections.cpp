#include "benchmark/sections.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QFileInfo>
#include <QProcess>
#include <cmath>
#include <iostream>
#include <random>

#include "gpu/bench/stopwatch.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

void declare_options(QCommandLineParser& parser) {
    parser.setApplicationDescription(
        "Measures Warpshop against its speed targets. Exits with 0 if every chosen row holds.\n\n"
        "Sections (all by default):\n"
        "  table    each tuned kernel at 8192x8192, against a device copy and NPP\n"
        "  cliffs   sobel, box and rotate in other formats, with alpha and at an odd size\n"
        "  angles   rotate all the way round\n"
        "  fastest  tuned against the other kernels at 1920x1080\n"
        "  ranges   blurs, median and tones over their sliders' ranges, in every format\n"
        "  fusion   four point steps in one pass, against a device copy\n"
        "  brush    a move of the brush over a masked blur\n"
        "  edit     a landscape's seven steps, from the first\n"
        "  raw      a 24 MP mosaic, developed and shown\n"
        "  tools    the Photo panel's filters, alone and all in use\n"
        "  gpu      all of the above\n"
        "  remove   a twentieth of 24 MP taken out, on the chosen device\n"
        "  preview  from input to painted frame; needs a display\n"
        "  shoot    culling 10,000 pictures; needs a display and --photo\n"
        "  cpu      the cpu variants against OpenCV\n"
        "  select   the model's look at 24 MP, and a click, on either device\n"
        "  drag     a drag's frames on the CPU, fitted and at 100%\n"
        "  job      warpshop-cli from file to file, against vips\n"
        "  batches  many photographs on the CPU, on the GPU, and with its codec");
    parser.addHelpOption();
    parser.addPositionalArgument("SECTION", "The sections to run.", "[SECTION...]");
    parser.addOptions({{"rows", "Only the rows whose name matches this regular expression.", "PATTERN"},
                       {"misses", "Print only the rows that do not hold."},
                       {"device", "auto, cpu, cuda or cuda:N.", "DEVICE", "auto"},
                       {"photo", "The photograph for the drag, job, batches and shoot sections.", "FILE"},
                       {"seed", "Draw other points from each range.", "N", "1"},
                       {"chart", "Write the table or the ranges section as an SVG chart.", "FILE"}});
}

std::vector<const BenchmarkSection*> chosen_sections(const std::vector<BenchmarkSection>& sections, QStringList names) {
    const bool wants_all = names.isEmpty();
    if (names.removeAll("gpu") > 0)
        names += {"table", "cliffs", "angles", "fastest", "ranges", "fusion", "brush", "edit", "raw", "tools"};
    std::vector<const BenchmarkSection*> chosen;
    for (const BenchmarkSection& section : sections) {
        if (names.removeAll(section.name) > 0 || wants_all) chosen.push_back(&section);
    }
    if (!names.isEmpty()) throw UsageError("unknown section '" + names.front().toStdString() + "'; see --help");
    return chosen;
}

bool run_elsewhere(const BenchmarkSection& section, const QCommandLineParser& parser) {
    const QString program = QCoreApplication::applicationDirPath() + "/warpshop-benchmark-" + section.program;
    if (!QFileInfo::exists(program)) {
        throw Error(program.toStdString() + " is missing" +
                    (section.name == "cpu" ? "; building it needs OpenCV" : ""));
    }
    QStringList arguments = {section.name,         "--photo",  parser.value("photo"),  "--rows",
                             parser.value("rows"), "--device", parser.value("device"), "--seed",
                             parser.value("seed")};
    if (parser.isSet("misses")) arguments << "--misses";
    return QProcess::execute(program, arguments) == 0;
}

bool run_here(const BenchmarkSection& section, const Settings& settings, Report report) {
    const double milliseconds = milliseconds_of([&] { section.run(settings, report); });
    const auto held = std::count_if(report.rows().begin(), report.rows().end(), std::mem_fn(&Row::holds));
    std::cout << section.name.toStdString() << ": " << held << " of " << report.rows().size() << " rows hold ("
              << qRound(milliseconds / 1000) << " s)\n"
              << std::flush;
    return held == std::ssize(report.rows());
}

}  // namespace

DeviceChoice Settings::gpu() const {
    if (device.kind == DeviceChoice::Kind::cpu) throw Error("it needs a GPU, and --device is cpu");
    return {DeviceChoice::Kind::cuda, device.index};
}

std::vector<double> Settings::points(double from, double to, int between) const {
    std::mt19937 random(seed);
    std::vector<double> drawn{from};
    for (int part = 0; part < between; ++part) {
        const double way = (part + std::generate_canonical<double, 32>(random)) / between;
        drawn.push_back(QString::number(from * std::pow(to / from, way), 'g', 3).toDouble());
    }
    drawn.push_back(to);
    return drawn;
}

int run_sections(const std::vector<BenchmarkSection>& sections) try {
    QCommandLineParser parser;
    declare_options(parser);
    if (!parser.parse(QCoreApplication::arguments())) throw UsageError(parser.errorText().toStdString());
    if (parser.isSet("help")) parser.showHelp();
    const QRegularExpression wanted_rows(parser.value("rows"));
    if (!wanted_rows.isValid()) throw UsageError("--rows: " + wanted_rows.errorString().toStdString());
    const Settings settings{parse_device(parser.value("device").toStdString()), parser.value("photo"),
                            parser.value("chart"), parser.value("seed").toUInt()};
    bool all_hold = true;
    for (const BenchmarkSection* section : chosen_sections(sections, parser.positionalArguments())) {
        try {
            all_hold &= section->run ? run_here(*section, settings, Report(wanted_rows, parser.isSet("misses")))
                                     : run_elsewhere(*section, parser);
        } catch (const Error& error) {
            std::cerr << section->name.toStdString() << ": not measured: " << error.what() << '\n';
            all_hold = false;
        }
    }
    return all_hold ? 0 : 1;
} catch (const UsageError& error) {
    std::cerr << "warpshop-benchmark: " << error.what() << '\n';
    return 2;
}

}  // namespace warpshop
