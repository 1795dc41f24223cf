#pragma once

#include <QKeySequence>
#include <QList>
#include <functional>
#include <optional>

class QAction;
class QWidget;

namespace warpshop {

class Canvas;
class Document;
class JobQueue;
class LayoutSwitch;
class NoticeBar;
class RenderWorker;
struct EditorSettings;

struct Command {
    QString text;
    QString tip;
    QList<QKeySequence> keys = {};
    const char* icon = nullptr;
    bool needs_picture = true;
    /// Where the Photo layout has others.
    std::optional<QList<QKeySequence>> photo_keys = {};
};

/// What the parts of one window share. Cheap to copy.
struct Workspace {
    QWidget& window;
    Document& document;
    RenderWorker& worker;
    Canvas& canvas;
    JobQueue& jobs;
    NoticeBar& notices;
    EditorSettings& settings;
    LayoutSwitch& layout;

    /// Adds an action to a menu. An Error that `run` throws becomes a notice.
    QAction* add(QWidget* menu, const Command& command, const std::function<void()>& run) const;
    /// Runs an edit, and turns its refusal into a notice.
    void attempt(const std::function<void()>& edit) const;
};

}  // namespace warpshop
