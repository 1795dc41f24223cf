#include "app/autosave/work_folder.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <algorithm>

#include "app/files/atomic_file.h"
#include "app/files/file_error.h"
#include "app/files/save.h"
#include "app/recipe/recipe.h"

namespace warpshop {
namespace {

constexpr int origin_version = 1;
constexpr qsizetype max_origin_bytes = qsizetype{1} << 20;

QJsonObject read_origin(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.read(max_origin_bytes)).object()
                                          : QJsonObject();
}

/// BMP is written fastest, and TIFF holds everything.
QString keep_pasted(const QString& folder, const Picture& picture, const std::stop_token& stop) {
    constexpr size_t most_pixels_as_bmp = 100'000'000;
    const ImageInfo& info = picture.image.info();
    QString path = folder + "/pasted.bmp";
    if (info.pixels() > most_pixels_as_bmp || !save_losses(path, info, picture.metadata).isEmpty()) {
        path = folder + "/pasted.tif";
    }
    save_picture(path, picture.image.view(), picture.metadata, {}, stop);
    return path;
}

/// A folder of a release that wrote format 1 or 2 knows its source only by size and time.
bool has_changed(const Recipe& recipe, const QJsonObject& origin, const Picture& picture) {
    if (recipe.fingerprint.is_known()) return !recipe.fingerprint.matches(picture.metadata.origin.fingerprint);
    const QFileInfo file(recipe.source);
    return origin["stamp"] != QStringLiteral("%1 %2").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch());
}

}  // namespace

QString recovery_root() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warpshop/recovery";
}

std::vector<std::shared_ptr<WorkFolder>> WorkFolder::claim_abandoned(const QString& root) {
    std::vector<std::shared_ptr<WorkFolder>> abandoned;
    for (const QFileInfo& entry : QDir(root).entryInfoList({"work-*"}, QDir::Dirs | QDir::NoSymLinks, QDir::Time)) {
        auto folder = std::make_shared<WorkFolder>(entry.absoluteFilePath());
        if (!folder->lock_.tryLock()) continue;
        if (!QFile::exists(folder->recipe_path())) {
            folder->remove();
        } else if (read_origin(folder->origin_path())["warpshop_recovery"].toInt() <= origin_version) {
            abandoned.push_back(std::move(folder));
        }
    }
    return abandoned;
}

WorkFolder::WorkFolder(const QString& path) : path_(path), lock_(path + ".lock") {
    // A lock is stale when its program has gone, never by its age.
    lock_.setStaleLockTime(0);
}

void WorkFolder::write(const Document::Source& source, const Stack& stack, const std::stop_token& stop) {
    if (source_file_.isEmpty() || !QFile::exists(origin_path())) {
        // The lock comes first, or another window could take the new folder for an abandoned one.
        if (!QDir().mkpath(QFileInfo(path_).path()) || (!lock_.isLocked() && !lock_.tryLock()) ||
            !QDir().mkpath(path_) ||
            !QFile::setPermissions(path_, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner)) {
            throw Error("cannot make the folder '" + path_.toStdString() + "'");
        }
        const bool pasted = source.path.isEmpty();
        const QString file =
            pasted ? keep_pasted(path_, *source.picture, stop) : QFileInfo(source.path).absoluteFilePath();
        const QJsonObject origin{{"warpshop_recovery", origin_version}, {"name", source.name}, {"pasted", pasted}};
        write_atomically(origin_path(), QJsonDocument(origin).toJson());
        source_file_ = file;
    }
    save_recipe(
        recipe_path(),
        {source_file_, source.path.isEmpty() ? Fingerprint() : source.picture->metadata.origin.fingerprint, stack});
}

void WorkFolder::remove() {
    // The recipe goes first: what a kill leaves of the rest is then not offered.
    QFile::remove(recipe_path());
    QDir(path_).removeRecursively();
    source_file_.clear();
}

WorkFolder::Summary WorkFolder::summary() const {
    const QJsonObject origin = read_origin(origin_path());
    Summary summary{origin["name"].toString(), {}, QFileInfo(recipe_path()).lastModified()};
    try {
        const Recipe recipe = load_recipe(recipe_path(), Unknown::keep_as_placeholder);
        if (!origin["pasted"].toBool()) summary.source = recipe.source;
        summary.steps = static_cast<int>(std::ranges::count_if(recipe.stack.steps, &Step::enabled));
    } catch (const Error&) {
        // It is listed all the same, and recover() gives the cause.
    }
    return summary;
}

RecoveredWork WorkFolder::recover(const LoadOptions& options) {
    const QJsonObject origin = read_origin(origin_path());
    const bool pasted = origin["pasted"].toBool();
    const Recipe recipe = load_recipe(recipe_path(), Unknown::keep_as_placeholder);
    const auto picture =
        std::make_shared<const Picture>(load_picture(recipe.source, {options.max_pixels, options.stop, true}));
    RecoveredWork work{.source = {picture, pasted ? QString() : recipe.source, origin["name"].toString()},
                       .stack = recipe.stack,
                       .doubt = {},
                       .claim = shared_from_this()};
    // The program may have died between saving over the source and clearing the steps.
    if (!pasted && has_changed(recipe, origin, *picture)) {
        work.doubt = FileText::tr("%1 has been saved since, and may hold these edits already.").arg(work.source.name);
    }
    return work;
}

}  // namespace warpshop
