#include "app/recipe/recipe.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QTextStream>

#include "app/files/atomic_file.h"
#include "gpu/core/backend.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

[[noreturn]] void fail_to_read(const QFile& file) {
    const QString cause = QFileInfo(file).isDir() ? "it is a folder" : file.errorString();
    throw Error(QString("cannot read %1: %2").arg(file.fileName(), cause).toStdString());
}

/// With links resolved, since `..` in a source must mean the same by whichever name the recipe is reached.
QString real_folder(const QString& path) {
    const QFileInfo file(path);
    const QString real = file.isFile() ? QFileInfo(file.canonicalFilePath()).path() : file.dir().canonicalPath();
    return real.isEmpty() ? file.absolutePath() : real;
}

}  // namespace

Recipe load_recipe(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) fail_to_read(file);
    const QByteArray json = file.read(max_recipe_bytes + 1);
    if (file.error() != QFile::NoError) fail_to_read(file);
    try {
        return parse_recipe(json, real_folder(path));
    } catch (const UsageError& error) {
        throw UsageError(path.toStdString() + ": " + error.what());
    }
}

void save_recipe(const QString& path, const Recipe& recipe) {
    Recipe saved = recipe;
    const QFileInfo source(recipe.source);
    if (const QString folder = source.dir().canonicalPath(); recipe.source.startsWith('/') && !folder.isEmpty()) {
        saved.source = QDir::cleanPath(folder + '/' + source.fileName());
    }
    write_atomically(path, format_recipe(saved, real_folder(path)));
}

bool is_recipe_file(const QString& path) {
    if (path.endsWith(".json", Qt::CaseInsensitive)) return true;
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) return false;
    return QTextStream(file.read(256)).readAll().trimmed().startsWith('{');
}

QString changed_source_warning(const Recipe& recipe, const QString& sha256) {
    if (recipe.source_sha256.isEmpty() || sha256 == recipe.source_sha256) return {};
    return recipe.source + " has changed since the recipe was saved.";
}

QStringList drop_unavailable_variants(std::vector<Step>& steps, const Backend& backend) {
    QStringList warnings;
    for (Step& step : steps) {
        if (step.variant == "auto") continue;
        const std::string reason = unavailable_reason(find_variant(*step.filter, step.variant), backend);
        if (reason.empty()) continue;
        warnings << QString::fromStdString(step.filter->id + ": variant " + step.variant +
                                           " cannot run here, so auto is used: " + reason);
        step = with_variant(step, "auto");
    }
    return warnings;
}

}  // namespace warpshop
