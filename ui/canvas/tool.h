#pragma once

#include <QObject>
#include <QTransform>
#include "gpu/core/stack.h"

class QPainter;
class QWidget;

namespace warpshop {

/// The mouse or the pen on the picture. Places and lengths are in pixels of the picture shown.
struct Touch {
    QPointF point;
    /// How near to a handle is near enough.
    double reach = 0;
    Qt::KeyboardModifiers modifiers = {};
    double pressure = 1;
    bool is_eraser = false;
};

/// What the left button does on the canvas in place of panning. The canvas redraws its marks after each call.
class Tool : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    virtual QString hint() const = 0;
    /// Its controls for the tool bar, or null.
    virtual QWidget* make_options() { return nullptr; }

    /// What the canvas shows in place of the document's stack while the tool is in use.
    virtual Stack shown_stack(Stack stack) const { return stack; }
    /// Gives up what is under way: when it is taken up or put down, and when the picture's size changes.
    virtual void reset(QSize picture) = 0;
    /// Its key was pressed while it is in use. It is put down unless it says that it begins again.
    virtual bool begins_again() const { return false; }
    /// Makes an edit of what it has marked and the user has yet to confirm.
    virtual void commit() {}
    virtual void hover(const Touch& /*touch*/) {}
    virtual void press(const Touch& touch) = 0;
    virtual void drag(const Touch& touch) = 0;
    virtual void release(const Touch& /*touch*/) {}
    virtual void double_click(const Touch& touch) { press(touch); }
    /// These keys come before the window's shortcuts.
    virtual bool takes_key(int /*key*/) const { return false; }
    virtual void press_key(int /*key*/, const Touch& /*touch*/) {}

    virtual Qt::CursorShape cursor(const Touch& /*touch*/) const { return Qt::CrossCursor; }
    /// `to_canvas` leads from the picture's pixels to the painter's.
    virtual void draw(QPainter& painter, const QTransform& to_canvas) const = 0;
    /// Shown under the picture.
    virtual QString measure() const { return {}; }

signals:
    /// Its marks or its shown stack have changed, and not by a call from the canvas.
    void changed();
    /// The canvas goes back to panning.
    void finished();
    /// The keyboard can go back from its options to the canvas.
    void options_settled();
    void refused(const QString& cause);
};

/// A Touch's reach on the screen.
inline constexpr double handle_reach = 10;

/// Null for any key but an arrow.
inline QPointF arrow_direction(int key) {
    if (key == Qt::Key_Left || key == Qt::Key_Right) return {key == Qt::Key_Left ? -1.0 : 1.0, 0};
    if (key == Qt::Key_Up || key == Qt::Key_Down) return {0, key == Qt::Key_Up ? -1.0 : 1.0};
    return {};
}

}  // namespace warpshop
