#include "app/recipe/recipe.h"

#include <unistd.h>

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QStringDecoder>
#include <QTextStream>

#include "app/files/atomic_file.h"
#include "app/files/load.h"
#include "gpu/core/error.h"
#include "gpu/filters/develop/completion.h"

namespace warpshop {
namespace {

Recipe read_recipe(QFile& file, const QString& name, const QString& folder, Unknown unknown,
                   const QString& picture = {}) {
    constexpr qsizetype chunk_bytes = qsizetype{1} << 20;
    QByteArray json;
    for (qsizetype before = -1; file.isOpen() && json.size() > before && json.size() <= max_recipe_bytes;) {
        before = json.size();
        json += file.read(chunk_bytes);
    }
    if (file.error() != QFile::NoError) {
        const QString cause = QFileInfo(file).isDir() ? "it is a folder" : file.errorString();
        throw Error(QString("cannot read %1: %2").arg(name, cause).toStdString());
    }
    try {
        return parse_recipe(json, folder, unknown, picture);
    } catch (const UsageError& error) {
        throw UsageError(name.toStdString() + ": " + error.what());
    }
}

/// Null also for a picture that cannot be read, which whoever opens it is told.
std::shared_ptr<const Capture> capture_of(const QString& picture) try {
    return picture.isEmpty() ? nullptr : probe_picture(picture, {.max_pixels = any_pixels}).capture;
} catch (const Error&) {
    return nullptr;
}

}  // namespace

// With links resolved, since `..` in a source must mean the same by whichever name the recipe is reached.
QString real_folder(const QString& path) {
    const QFileInfo file(path);
    const QString real = file.isFile() ? QFileInfo(file.canonicalFilePath()).path() : file.dir().canonicalPath();
    return real.isEmpty() ? file.absolutePath() : real;
}

Recipe parse_recipe(const QByteArray& json, const QString& folder, Unknown unknown, const QString& picture) {
    if (json.size() > max_recipe_bytes) throw UsageError("a recipe holds at most 128 MB");
    QStringDecoder decoder(QStringConverter::encodingForData(json).value_or(QStringConverter::Utf8));
    const std::string text = QString(decoder(json)).toStdString();
    if (decoder.hasError()) throw UsageError("a recipe is UTF-8 text, and this is not");
    StoredRecipe stored = read_recipe_text(text, folder.toStdString(), unknown);
    if (stored.predates_looks) {
        if (const auto capture = capture_of(picture.isEmpty() ? QString::fromStdString(stored.source) : picture))
            stored.stack = with_plain_rendering(stored.stack, *capture);
    }
    return {QString::fromStdString(stored.source),
            {QString::fromStdString(stored.source_sha256), QString::fromStdString(stored.source_pixels)},
            std::move(stored.stack),
            stored.strip.empty() ? Strip::none : parse_strip(stored.strip)};
}

QByteArray format_recipe(const Recipe& recipe, const QString& folder) {
    const StoredRecipe stored{recipe.stack, recipe.source.toStdString(), recipe.fingerprint.file.toStdString(),
                              recipe.fingerprint.pixels.toStdString(),
                              std::string(recipe.strip == Strip::none ? "" : strip_name(recipe.strip))};
    return QByteArray::fromStdString(write_recipe_text(stored, folder.toStdString()));
}

Recipe load_recipe(const QString& path, Unknown unknown, const QString& picture) {
    QFile file(path);
    std::ignore = file.open(QIODevice::ReadOnly);
    return read_recipe(file, path, real_folder(path), unknown, picture);
}

Recipe load_piped_recipe() {
    QFile file;
    std::ignore = file.open(STDIN_FILENO, QIODevice::ReadOnly);
    return read_recipe(file, "standard input", QDir::currentPath(), Unknown::refuse);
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

QString changed_source_warning(const Recipe& recipe, const Fingerprint& found) {
    if (!recipe.fingerprint.is_known() || recipe.fingerprint.matches(found)) return {};
    return recipe.source + " has changed since the recipe was saved.";
}

}  // namespace warpshop
