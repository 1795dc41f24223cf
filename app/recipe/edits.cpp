#include "app/recipe/edits.h"

#include <sys/stat.h>

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QFileInfo>

#include "app/files/file_error.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

/// 0 for a file that has one name.
uint64_t shared_inode(const QString& path) {
    struct stat status {};
    return stat(QFile::encodeName(path).constData(), &status) == 0 && status.st_nlink > 1 ? status.st_ino : 0;
}

bool has_sidecar(const QString& picture) {
    const QFileInfo file(sidecar_path(picture));
    return file.exists() || file.isSymLink();
}

Edits read_edits(Sidecar sidecar) {
    sidecar.version = FileVersion::at(sidecar.path);
    try {
        sidecar.recipe = load_recipe(sidecar.path, Unknown::keep_as_placeholder, sidecar.picture);
        return {sidecar};
    } catch (const Error& error) {
        return {sidecar,
                FileText::tr("The edits of %1 cannot be read (%2).")
                    .arg(QFileInfo(sidecar.picture).fileName(), error.what()),
                true};
    }
}

}  // namespace

/// A picture's fingerprint, found only as far as it is asked for: its pixels take a decoding.
class EditFinder::Identity {
public:
    Identity(QString path, Fingerprint known, LoadOptions options)
        : path_(std::move(path)), found_(std::move(known)), options_(std::move(options)) {}

    const QString& path() const { return path_; }

    bool is_file_of(const Fingerprint& other) {
        if (found_.file.isEmpty()) {
            QFile file(path_);
            QCryptographicHash hash(QCryptographicHash::Sha256);
            if (QFileInfo(path_).isFile() && file.open(QIODevice::ReadOnly) && hash.addData(&file))
                found_.file = QString::fromLatin1(hash.result().toHex());
        }
        return found_.matches(other);
    }

    bool is_picture_of(const Fingerprint& other) {
        if (!is_file_of(other) && found_.pixels.isEmpty() && !other.pixels.isEmpty())
            found_ = fingerprint_of(path_, options_);
        return found_.matches(other);
    }

private:
    QString path_;
    Fingerprint found_;
    LoadOptions options_;
};

Edits EditFinder::judge(const Sidecar& sidecar, Identity& identity) {
    Edits edits = read_edits(sidecar);
    const Fingerprint& made_for = edits.sidecar.recipe.fingerprint;
    if (made_for.is_known() && !in_effect(edits.stack()).steps.empty() && !identity.is_picture_of(made_for)) {
        edits.doubt =
            FileText::tr("%1 has changed since it was edited, so its edits may miss their places, or be in it already.")
                .arg(QFileInfo(identity.path()).fileName());
    }
    return edits;
}

Edits EditFinder::read(const Sidecar& sidecar, const LoadOptions& options) {
    Identity identity(sidecar.picture, {}, options);
    return judge(sidecar, identity);
}

Edits EditFinder::find(const QString& picture, const Fingerprint& known, const LoadOptions& options) {
    Identity identity(picture, known, options);
    const auto judged = [&](const Sidecar& sidecar) { return judge(sidecar, identity); };
    QStringList names{picture};
    constexpr qsizetype most_links = 40;
    while (QFileInfo(names.last()).isSymLink() && names.size() < most_links)
        names += QFileInfo(names.last()).symLinkTarget();
    for (const QString& name : names) {
        if (!has_sidecar(name)) continue;
        Edits edits = judged(new_sidecar(name));
        // After renumbering, the sidecar under its name is another picture's.
        const std::optional<Sidecar> stray =
            edits.doubt.isEmpty() || edits.is_damaged ? std::nullopt : find_stray(name, identity, options);
        const bool was_set_aside =
            stray && QFileInfo(stray->path).fileName().startsWith(QFileInfo(name).fileName() + '.');
        return stray && !was_set_aside ? judged(*stray) : edits;
    }
    const Folder& folder = survey(QFileInfo(names.last()).absolutePath());
    const uint64_t inode = shared_inode(picture);
    if (const auto twin = folder.linked.find(inode); twin != folder.linked.end())
        return judged(new_sidecar(twin->second));
    for (const QString& name : names) {
        if (const std::optional<Sidecar> stray = find_stray(name, identity, options)) return judged(*stray);
    }
    return {.sidecar = new_sidecar(picture), .may_be_elsewhere = inode != 0 && !folder.has_sidecars};
}

std::optional<Sidecar> EditFinder::find_stray(const QString& picture, Identity& identity, const LoadOptions& options) {
    for (const Sidecar& stray : survey(QFileInfo(picture).absolutePath()).strays) {
        const Fingerprint& made_for = stray.recipe.fingerprint;
        // While the picture that was edited is still there, this one is a copy, and starts afresh.
        const bool is_ours =
            QFileInfo::exists(stray.picture)
                ? identity.is_file_of(made_for) && !Identity(stray.picture, {}, options).is_picture_of(made_for)
                : identity.is_picture_of(made_for);
        if (is_ours) return Sidecar{picture, stray.path};
    }
    return std::nullopt;
}

const EditFinder::Folder& EditFinder::survey(const QString& path) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = folders_.try_emplace(path);
    Folder& folder = entry->second;
    if (!is_new) return folder;
    for (const QFileInfo& file :
         QDir(path).entryInfoList({sidecar_path("*")}, QDir::Files | QDir::Hidden, QDir::Time)) {
        folder.has_sidecars = true;
        const QFileInfo picture(file.filePath().chopped(sidecar_ending.size()));
        if (const uint64_t inode = shared_inode(picture.filePath()); inode != 0)
            folder.linked.emplace(inode, picture.filePath());
        // Renaming a file, or writing it, sets this time.
        if (picture.exists() && picture.metadataChangeTime() < file.lastModified()) continue;
        Sidecar stray = read_edits(new_sidecar(picture.filePath())).sidecar;
        if (stray.recipe.fingerprint.is_known() && !in_effect(std::exchange(stray.recipe.stack, {})).steps.empty())
            folder.strays.push_back(std::move(stray));
    }
    return folder;
}

}  // namespace warpshop
