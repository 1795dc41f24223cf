#pragma once

#include <QByteArray>
#include <QString>

#include "app/files/picture.h"
#include "app/files/save_options.h"
#include "gpu/recipe/stored_recipe.h"

namespace warpshop {

/// Room for all the strokes that a stack may hold.
inline constexpr qsizetype max_recipe_bytes = qsizetype{128} << 20;

/// Steps, and optionally the picture that they were made for.
struct Recipe {
    /// Absolute, or empty. The file holds it relative to itself.
    QString source = {};
    Fingerprint fingerprint = {};
    Stack stack = {};
    /// What its results leave out, unless the user says otherwise.
    Strip strip = Strip::none;

    friend bool operator==(const Recipe&, const Recipe&) = default;
};

/// The source and the assets are resolved against `folder`. Throws UsageError, naming the step or line and the cause.
Recipe parse_recipe(const QByteArray& json, const QString& folder = {}, Unknown unknown = Unknown::refuse,
                    const QString& picture = {});
/// They are named relative to `folder`, or as they are where there is none.
QByteArray format_recipe(const Recipe& recipe, const QString& folder = {});
/// The folder for a recipe at this path.
QString real_folder(const QString& path);

/// Throws Error if the file cannot be read and UsageError for its content, naming it either way.
/// `picture` is the one that it belongs to, if that is not the source that it names.
Recipe load_recipe(const QString& path, Unknown unknown = Unknown::refuse, const QString& picture = {});
/// The same from standard input; `source` is relative to the working folder.
Recipe load_piped_recipe();
/// All or nothing. Throws Error.
void save_recipe(const QString& path, const Recipe& recipe);
/// Whether the file is named or begins like a recipe, and so is no picture.
bool is_recipe_file(const QString& path);

/// A sentence if the source, as it is found now, is no longer the picture that the recipe was made for; or nothing.
QString changed_source_warning(const Recipe& recipe, const Fingerprint& found);

}  // namespace warpshop
