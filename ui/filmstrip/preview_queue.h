#pragma once

#include <QSet>
#include <QThreadPool>
#include <array>

#include "app/shoot/previewer.h"
#include "ui/workspace/workspace.h"

namespace warpshop {

/// Makes previews of one size off the UI thread, the most urgent first, and keeps the recent ones.
class PreviewQueue : public QObject {
    Q_OBJECT

public:
    PreviewQueue(const Workspace& workspace);
    ~PreviewQueue() override;

    /// Null if there is none yet. An outdated one stays until its successor is there.
    const Preview* find(const QString& path) const { return previews_.object(path); }
    /// Before those of earlier turns of the event loop, unless it is there.
    void want(const QString& path);
    /// Gives up all others.
    void want_only(const QStringList& paths);
    void outdate(const QString& path);
    void outdate_all();
    /// Forgets all, and from now on keeps so many of this size.
    void restart(QSize size, qsizetype count);
    QSize size() const { return size_; }

signals:
    void made(const QString& path);

private:
    struct Worker {
        Previewer previewer;
        /// Empty while it is idle.
        QString path = {};
        std::stop_source stop = {};
    };

    void start_work();
    void start(Worker& worker, const QString& path);
    bool is_due(const QString& path) const;

    Workspace workspace_;
    QSize size_;
    QCache<QString, Preview> previews_;
    QSet<QString> outdated_;
    QStringList just_wanted_;
    QStringList wanted_;
    ThumbnailCache cache_;
    std::array<Worker, 2> workers_{Worker{Previewer(cache_)}, Worker{Previewer(cache_)}};
    QThreadPool threads_;
};

}  // namespace warpshop
