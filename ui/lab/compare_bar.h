#pragma once

#include <QWidget>

#include "app/render/frame.h"

class QComboBox;
class QLabel;

namespace warpshop {

class Canvas;
class Document;
class RenderWorker;

/// Chooses what the canvas compares, and says how the sides differ in time and in pixels. Hidden while nothing is.
class CompareBar : public QWidget {
    Q_OBJECT

public:
    CompareBar(Document& document, RenderWorker& worker, Canvas& canvas, QWidget* parent);

    /// One for each mode; at most one is checked.
    const QList<QAction*>& mode_actions() const { return mode_actions_; }
    /// Needs a selected step.
    void show_difference_from_usual();
    void set_plain(bool is_plain);

private:
    struct Side {
        QComboBox* choice;
        QLabel* label;
    };

    void add_mode(CompareMode mode, const QString& text, const QString& key, const QString& help);
    void lay_out();
    void set_mode(CompareMode mode);
    void list_variants();
    void follow_document();
    void send_comparison();
    void show_frame(const FramePointer& frame);

    Document* document_;
    RenderWorker* worker_;
    Canvas* canvas_;
    QList<QAction*> mode_actions_;
    std::array<Side, 2> sides_;
    QComboBox* gain_;
    QLabel* summary_;
    bool is_plain_ = false;
    /// The filter whose variants are listed.
    FilterPointer listed_;
};

}  // namespace warpshop
