#pragma once

#include <QHash>
#include <QTreeWidget>

#include "app/batch/batch.h"

namespace warpshop {

/// A batch's inputs, each with how it ended.
class BatchFileList : public QTreeWidget {
    Q_OBJECT

public:
    explicit BatchFileList(QWidget* parent = nullptr);

    /// A folder stands for the pictures in it. A file that is listed already is left out.
    void add(const QStringList& paths);
    void remove_selected();
    QStringList paths() const;

    /// All that the selected row says, or else the first that failed; the column may be too narrow for it.
    QString full_result() const;
    void clear_results();
    void show_result(const BatchReport& report);

signals:
    void paths_changed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHash<QString, QTreeWidgetItem*> rows_;
};

}  // namespace warpshop
