#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QMessageBox>
#include <QOpenGLContext>
#include <QTimer>
#include <iostream>

#include "app/document/document.h"
#include "app/marks/application.h"
#include "app/render/render_worker.h"
#include "gpu/cuda/device.h"
#include "ui/leak_check.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

namespace {

constexpr int wrong_usage = 2;

/// Qt aborts where it can reach no display.
void exit_without_display(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    static QStringList causes;
    if (type != QtFatalMsg) return causes.append(message);
    std::cerr << "warpshop: there is no display to open a window on. warpshop-cli needs none.\n";
    if (!causes.isEmpty()) std::cerr << "warpshop: Qt says: " << qPrintable(causes.join(' ').simplified()) << '\n';
    std::_Exit(EXIT_FAILURE);
}

/// `--help` and `--version` need no display.
std::unique_ptr<QCoreApplication> make_application(int& argc, char** argv) {
    const auto only_prints = [](std::string_view word) {
        return word == "-h" || word == "--help" || word == "--version";
    };
    if (std::any_of(argv + 1, argv + argc, only_prints)) return std::make_unique<QCoreApplication>(argc, argv);
    warpshop::prepare_opengl();
    const QtMessageHandler usual = qInstallMessageHandler(exit_without_display);
    auto application = std::make_unique<QApplication>(argc, argv);
    qInstallMessageHandler(usual);
    return application;
}

/// Qt itself crashes on a window whose canvas has no context.
bool has_opengl() {
    const QOpenGLContext* context = QOpenGLContext::globalShareContext();
    return context != nullptr && context->isValid();
}

int refuse_without_opengl() {
    const QString message = QObject::tr(
        "This display offers no OpenGL, which the window needs. Software OpenGL is enough "
        "(libgl1-mesa-dri on Debian and Ubuntu). warpshop-cli needs none.");
    std::cerr << "warpshop: " << qPrintable(message) << '\n';
    if (QApplication::platformName() != "offscreen") QMessageBox::critical(nullptr, "Warpshop", message);
    return EXIT_FAILURE;
}

int run_editor(const QStringList& paths) {
    if (!has_opengl()) return refuse_without_opengl();
    QApplication::setDesktopFileName("warpshop");
    const auto settings = warpshop::EditorSettings::load();
    warpshop::RenderWorker worker({.engine = settings.engine_options()});
    warpshop::theme::apply();
    warpshop::Document document;
    warpshop::MainWindow window(document, worker, settings);
    window.show();
    QTimer::singleShot(0, &window, [&] { window.start(paths); });
    return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
    const auto application = make_application(argc, argv);
    QCoreApplication::setOrganizationName("warpshop");
    QCoreApplication::setApplicationName("warpshop");
    QCoreApplication::setApplicationVersion(WARPSHOP_VERSION);

    warpshop::lend_codecs_and_fonts();
    QCommandLineParser parser;
    parser.setApplicationDescription(
        QObject::tr("An image editor whose filters run on the GPU. See also warpshop-cli."));
    parser.addOption({{"h", "help"}, QObject::tr("Shows this help.")});
    parser.addOption({"version", QObject::tr("Shows the version, and the CUDA that is built in.")});
    parser.addPositionalArgument("FILE", QObject::tr("Pictures, a folder of them, or a recipe."), "[FILE]...");
    QStringList words = QCoreApplication::arguments();
    // A file's name may start with a dash.
    if (words.size() == 2 && !words[1].startsWith("--") && words[1] != "-h" && QFileInfo::exists(words[1]))
        words.insert(1, "--");
    if (!parser.parse(words)) {
        std::cerr << "warpshop: " << qPrintable(parser.errorText()) << '\n';
        return wrong_usage;
    }
    if (parser.isSet("help")) parser.showHelp();
    if (parser.isSet("version")) {
        std::cout << "warpshop " WARPSHOP_VERSION "\n" << warpshop::cuda::build_description() << '\n';
        return 0;
    }
    const int status = run_editor(parser.positionalArguments());
    warpshop::check_for_leaks();
    return status;
}
