#pragma once

#include <QStringList>

#include "app/kernels/user_code.h"
#include "gpu/filters/registry.h"

namespace warpshop {

/// Where the user's own filters and variants are installed.
QString user_filter_folder();
/// Their paths, in the order of their names.
QStringList kernel_files_in(const QString& folder);
/// Throws Error, or KernelError.
UserCodePointer load_user_code(const QString& path);

struct UserCatalogue {
    Catalogue filters;
    /// Why a file was left out, by its path.
    std::map<QString, QString> problems;
};

/// The built-in filters with these files added. Of two files that declare the same name, the first counts.
UserCatalogue make_catalogue(const std::vector<UserCodePointer>& files);

/// The step, in a filter that also has the earlier versions of users' variants, as `mine@1`.
Step with_earlier_versions(Step step);

/// Installs the folder's files and, ahead of them, the named ones. Throws for a named file that cannot be used, and
/// gives a sentence for each of the folder's that cannot.
QStringList install_user_code(const QStringList& named, const QString& folder = user_filter_folder());

}  // namespace warpshop
