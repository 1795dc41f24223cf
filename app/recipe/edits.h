#pragma once

#include <map>
#include <mutex>

#include "app/files/load.h"
#include "app/recipe/sidecar.h"

namespace warpshop {

/// The one answer to "what are this picture's edits?".
struct Edits {
    Sidecar sidecar = {};
    /// A sentence on why they cannot be trusted. Nothing may then be written from the picture until the user decides.
    QString doubt = {};
    /// The sidecar cannot be read, and so may hide anything.
    bool is_damaged = false;
    /// It has none here, but the file has further names in other folders, and nothing in this one was ever edited.
    bool may_be_elsewhere = false;

    const Stack& stack() const { return sidecar.recipe.stack; }
};

/// Finds a picture's sidecar: under its name, under that of the file that it links to, or, for a renamed picture,
/// by the fingerprint. It lists each folder once. Safe on several threads at once.
class EditFinder {
public:
    /// `known` saves reading the picture. Unknown filters become placeholders. Throws as load_picture does.
    Edits find(const QString& picture, const Fingerprint& known = {}, const LoadOptions& options = {});
    /// Those of this file, such as a kept version's.
    static Edits read(const Sidecar& sidecar, const LoadOptions& options);

private:
    class Identity;

    static Edits judge(const Sidecar& sidecar, Identity& identity);

    struct Folder {
        bool has_sidecars = false;
        /// By inode: pictures that have a sidecar and several names.
        std::map<uint64_t, QString> linked;
        /// Sidecars whose picture has gone, or may be another one by now. They hold no stack.
        std::vector<Sidecar> strays;
    };

    const Folder& survey(const QString& path);
    std::optional<Sidecar> find_stray(const QString& picture, Identity& identity, const LoadOptions& options);

    std::mutex mutex_;
    std::map<QString, Folder> folders_;
};

}  // namespace warpshop
