#include "app/recipe/command.h"

#include <QRegularExpression>

namespace warpshop {
namespace {

/// A leading dash would read as an option.
QString path_word(const QString& path) { return shell_word(path.startsWith('-') ? "./" + path : path); }

}  // namespace

QString apply_command(const QString& input, const QString& output, const std::vector<Step>& steps,
                      const QString& device, const SaveOptions& options) {
    QStringList words{"warpshop-cli", "apply", path_word(input), "-o", path_word(output)};
    for (const Step& step : steps) {
        if (step.enabled) words << "-f" << shell_word(QString::fromStdString(format_step(step)));
    }
    words << "--device" << shell_word(device);
    if (options.quality != SaveOptions().quality) words << "--quality" << QString::number(options.quality);
    if (options.lossless) words << "--lossless";
    if (options.srgb) words << "--srgb";
    if (options.strip != Strip::none) words << "--strip" << (options.strip == Strip::all ? "all" : "gps");
    return words.join(' ');
}

QString shell_word(const QString& text) {
    static const QRegularExpression plain(R"(\A[\w./+-][\w./+:,=@-]*\z)");
    return plain.match(text).hasMatch() ? text : '\'' + QString(text).replace("'", R"('\'')") + '\'';
}

}  // namespace warpshop
