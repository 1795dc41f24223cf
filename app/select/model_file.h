#pragma once

#include <QString>
#include <functional>
#include <stop_token>

namespace warpshop {

/// One file of one revision on the Hugging Face hub.
struct ModelFile {
    QString repository;
    QString revision;
    QString name;
    qint64 bytes;
    QByteArray sha256;

    /// In the chosen folder, or else in the hub's cache, which other programs share.
    QString path() const;
    /// Whether a file of the right size is there. It is not read.
    bool is_present() const;
    /// Throws Error if it is missing, cut short or another file.
    std::string read() const;
    /// The host that `fetch` asks.
    static QString host();
    /// Downloads it unless it is there, and keeps it only if it is whole and right. This is all that ever uses the
    /// network. `progress` gets the bytes so far, on the caller's thread. Throws Error or Cancelled.
    void fetch(const std::function<void(qint64)>& progress, const std::stop_token& stop) const;
};

/// SAM 2.1 hiera-tiny.
const ModelFile& selecting_model();

/// The folder of the user's choice, which the window and the command line share; empty for the hub's cache.
/// WARPSHOP_MODEL_DIR overrides it.
QString stored_model_folder();
void store_model_folder(const QString& folder);

}  // namespace warpshop
