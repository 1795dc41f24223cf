#pragma once

#include <QFileSystemWatcher>
#include <QMap>
#include <QTimer>

#include "app/document/job_queue.h"
#include "app/kernels/user_catalogue.h"

namespace warpshop {

/// The user's folder of filters and variants. It keeps the current catalogue in step with the files: one that is saved,
/// by any program, is compiled in the background, and replaces its last good version only if that succeeds.
class KernelLibrary : public QObject {
    Q_OBJECT

public:
    /// Installs the files that are there, which are compiled when they are first used.
    explicit KernelLibrary(QObject* parent = nullptr, QString folder = user_filter_folder());

    const QString& folder() const { return folder_; }
    QStringList paths() const { return entries_.keys(); }
    /// Its last good version, or null.
    UserCodePointer code(const QString& path) const { return entries_.value(path).code; }
    /// Of its newest version.
    std::vector<Diagnostic> diagnostics(const QString& path) const { return entries_.value(path).diagnostics; }
    /// What to compile for; 0 is the CPU.
    void set_architecture(int architecture) { architecture_ = architecture; }
    /// Also if the file has not changed, which forgives a kernel its faults.
    void compile(const QString& path);

signals:
    void paths_changed();
    void catalogue_changed();
    /// After `catalogue_changed`, if the new version is in use.
    void compiled(const QString& path, bool is_in_use);

private:
    struct Entry {
        /// As it was last seen.
        QString text;
        UserCodePointer code;
        std::vector<Diagnostic> diagnostics;
    };

    void look_for_changes();
    void watch_files();
    void take_result(const QString& path, const UserCodePointer& code, std::vector<Diagnostic> diagnostics);
    /// All good versions but that of one path.
    std::vector<UserCodePointer> codes_without(const QString& path) const;
    void install();

    QString folder_;
    int architecture_ = 0;
    QMap<QString, Entry> entries_;
    QFileSystemWatcher watcher_;
    QTimer settling_;
    JobQueue compiler_;
};

}  // namespace warpshop
