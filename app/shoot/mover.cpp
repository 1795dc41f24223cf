#include "app/shoot/mover.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QStorageInfo>
#include <algorithm>

#include "app/files/atomic_file.h"
#include "app/files/metadata/facts.h"
#include "app/files/xmp_sidecars.h"
#include "app/recipe/assets.h"
#include "app/recipe/versions.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

[[noreturn]] void refuse_file(const char* verb, const QFile& file) {
    throw Error(QString("cannot %1 %2: %3").arg(verb, file.fileName(), file.errorString()).toStdString());
}

QByteArray whole_file(const QString& path) {
    QFile file(path);
    QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (file.error() != QFile::NoError) refuse_file("read", file);
    return bytes;
}

/// With the original's time, which tells the newest rating, and the date of a picture that has no other.
void write_copy(const QString& original, const QString& path, const QByteArray& bytes) {
    write_atomically(path, bytes, FileVersion());
    if (QFile copy(path); copy.open(QIODevice::ReadOnly)) {
        copy.setFileTime(QFileInfo(original).lastModified(), QFileDevice::FileModificationTime);
        copy.setPermissions(QFile::permissions(original));
    }
}

/// Its source and its assets are named relative to itself. One that cannot be read travels as it is.
QByteArray recipe_for(const QString& path, const QString& picture, const QString& moved_picture) {
    Recipe recipe;
    try {
        recipe = load_recipe(path, Unknown::keep_as_placeholder, picture);
    } catch (const UsageError&) {
        return whole_file(path);
    }
    const QFileInfo moved(moved_picture);
    recipe.source = moved.fileName();
    recipe.stack = with_overlays_in(moved.path(), std::move(recipe.stack));
    return format_recipe(recipe, real_folder(moved_picture));
}

void move_picture(const QString& from, const QString& to) {
    QFile file(from);
    if (QStorageInfo(QFileInfo(from).path()) == QStorageInfo(QFileInfo(to).path())) {
        if (!file.rename(to)) refuse_file("move", file);
        return;
    }
    // Qt's own copy is not on the disk yet when it removes the original.
    write_copy(from, to, whole_file(from));
    if (file.remove()) return;
    QFile::remove(to);
    refuse_file("move", file);
}

}  // namespace

QStringList ShotMover::endings_after(const QString& stem) {
    const QFileInfo file(stem);
    if (!names_.contains(file.path())) {
        names_[file.path()] = file.dir().entryList(QDir::Files | QDir::Hidden, QDir::Unsorted);
        names_[file.path()].sort();
    }
    const QStringList& names = names_[file.path()];
    QStringList endings;
    for (auto name = std::ranges::lower_bound(names, file.fileName());
         name != names.end() && name->startsWith(file.fileName()); ++name)
        endings += name->mid(file.fileName().size());
    return endings;
}

std::vector<ShotMover::Companion> ShotMover::companions_of(const ShotFiles& shot) {
    const QString stem = stem_of(shot.first());
    const QStringList endings = endings_after(stem);
    std::vector<Companion> found;
    for (const QString& picture : shot) {
        const QString extension = picture.mid(stem.size());
        // Ours, those of other editors, and darktable's duplicates.
        const QRegularExpression own(QString(R"(\A%1((\.\d+)?%2|\.[^.]+%3)\z)")
                                         .arg(QRegularExpression::escape(extension),
                                              QRegularExpression::escape(sidecar_ending),
                                              QRegularExpression::escape(version_ending)));
        const QRegularExpression foreign(
            QString(R"(\A(_\d\d)?%1\.(?i:xmp|pp3|arp|dop)\z)").arg(QRegularExpression::escape(extension)));
        for (const QString& ending : endings) {
            if (own.match(ending).hasMatch()) found.push_back({stem + ending, ending, picture});
            const bool is_of_another = ending.startsWith('_') && endings.contains(stem_of(ending));
            if (foreign.match(ending).hasMatch() && !is_of_another) found.push_back({stem + ending, ending});
        }
        // Another program may have renamed the picture, and left its edits under the old name.
        if (QFileInfo::exists(sidecar_path(picture))) continue;
        const Sidecar sidecar = finder_.find(picture, {}, {.max_pixels = any_pixels}).sidecar;
        if (sidecar.version.exists() && sidecar.picture == picture)
            found.push_back({sidecar.path, sidecar_path(extension), picture});
    }
    for (const QString& path : xmp_sidecars_of(shot)) {
        const auto reads_it_too = [&](const QString& ending) {
            const QString other = stem + ending;
            return !shot.contains(other) && openable_extensions().contains(ending.mid(1).toLower()) &&
                   QFileInfo::exists(other) && xmp_sidecars_of({other}).contains(path);
        };
        if (stem_of(path) == stem)
            found.push_back({path, path.mid(stem.size()), {}, std::ranges::any_of(endings, reads_it_too)});
    }
    return found;
}

ShotFiles ShotMover::move(const ShotFiles& shot, const QString& stem) {
    const qsizetype stem_length = stem_of(shot.first()).size();
    const auto new_path = [&](const QString& picture) { return stem + picture.mid(stem_length); };
    if (new_path(shot.first()) == shot.first()) return shot;
    const auto refuse_to_replace = [](const QString& path) { throw Error(path.toStdString() + " exists already"); };
    ShotFiles moved;
    for (const QString& picture : shot) {
        moved += new_path(picture);
        if (QFileInfo::exists(moved.last())) refuse_to_replace(moved.last());
        // A stranger of that name would become its twin.
        const QString twin = shot_of(moved.last()).value(1);
        if (!twin.isEmpty() && facts_of(twin).taken != facts_of(picture).taken) refuse_to_replace(twin);
    }
    const std::vector<Companion> companions = companions_of(shot);
    QStringList copies;
    qsizetype done = 0;
    try {
        for (const Companion& companion : companions) {
            const QString path = stem + companion.ending;
            const QByteArray bytes = companion.picture.isEmpty()
                                         ? whole_file(companion.path)
                                         : recipe_for(companion.path, companion.picture, new_path(companion.picture));
            if (!QFileInfo::exists(path)) {
                write_copy(companion.path, path, bytes);
                copies += path;
            } else if (whole_file(path) != bytes) {
                refuse_to_replace(path);
            }
        }
        for (; done < shot.size(); ++done) move_picture(shot[done], moved[done]);
    } catch (...) {
        for (const QString& path : done == 0 ? copies : QStringList()) QFile::remove(path);
        throw;
    }
    for (const Companion& companion : companions) {
        if (!companion.is_shared && !is_same_file(companion.path, stem + companion.ending))
            QFile::remove(companion.path);
    }
    return moved;
}

void ShotMover::trash(const ShotFiles& shot) {
    QStringList paths = shot;
    for (const Companion& companion : companions_of(shot)) {
        if (!companion.is_shared) paths += companion.path;
    }
    for (const QString& path : paths) {
        if (QFile file(path); !file.moveToTrash()) refuse_file("trash", file);
    }
}

}  // namespace warpshop
