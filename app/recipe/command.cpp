#include "app/recipe/command.h"

#include <QRegularExpression>
#include <algorithm>

#include "app/files/format.h"
#include "app/recipe/recipe.h"

namespace warpshop {
namespace {

/// A leading dash would read as an option.
QString path_word(const QString& path) { return shell_word(path.startsWith('-') ? "./" + path : path); }

}  // namespace

QString apply_command(const QString& input, const QString& output, const Stack& stack, const QString& device,
                      const SaveOptions& options) {
    const Stack used = in_effect(stack);
    const bool is_piped = has_masks(used) || !std::ranges::all_of(used.steps, &Step::enabled);
    QStringList words{"warpshop-cli", "apply", path_word(input), "-o",
                      path_word(output) + (is_piped ? " --recipe -" : stack_options(used))};
    words << "--no-edits"
          << "--device" << shell_word(device);
    if (options.quality) words << "--quality" << QString::number(*options.quality);
    if (options.lossless && format_for_saving(output).capacity.lossless) words << "--lossless";
    if (!options.profile.empty()) words << "--output-profile" << shell_word(QString::fromStdString(options.profile));
    if (options.strip != Strip::none) words << "--strip" << QString::fromUtf8(strip_name(options.strip));
    if (is_piped) words << "<<'RECIPE'\n" + QString::fromUtf8(format_recipe({.stack = used})) + "RECIPE\n";
    return words.join(' ');
}

QString stack_options(const Stack& stack) {
    QString options;
    for (const Step& step : stack.steps) {
        if (step.enabled) options += " -f " + shell_word(QString::fromStdString(format_step(step)));
    }
    return stack.precision == Precision::file && !options.isEmpty() ? options + " --precision file" : options;
}

bool has_masks(const Stack& stack) {
    return std::ranges::any_of(
        stack.steps, [](const Step& step) { return step.enabled && (!step.mask.empty() || step.is_group()); });
}

QString shell_word(const QString& text) {
    static const QRegularExpression plain(R"(\A[\w./+-][\w./+:,=@-]*\z)");
    return plain.match(text).hasMatch() ? text : '\'' + QString(text).replace("'", R"('\'')") + '\'';
}

}  // namespace warpshop
