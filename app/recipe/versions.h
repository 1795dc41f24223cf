#pragma once

#include <QMultiMap>

#include "app/recipe/recipe.h"

namespace warpshop {

inline constexpr QLatin1String version_ending(".warpshop-version.json");

/// An edit that is kept under a name, as a recipe beside its picture: `photo.jpg.NAME.warpshop-version.json`.
struct Version {
    QString name;
    QString path;
};

/// By their picture's file name.
QMultiMap<QString, Version> versions_in(const QString& folder);
/// Sorted by name.
QList<Version> versions_of(const QString& picture);

/// Throws UsageError for a name that is empty or too long.
Version version_named(const QString& picture, const QString& name);
/// Throws Error.
void keep_version(const QString& picture, const QString& name, const Fingerprint& fingerprint, const Stack& stack);

}  // namespace warpshop
