#pragma once

#include <QWidget>

namespace warpshop {

/// Lays a widget that has no parent over a host, as a child window that lets all input through to the host.
/// Qt composes a window through OpenGL, whole and at every repaint, once an OpenGL widget is among its descendants.
/// An inlay is not a descendant, so it and the widgets around the host repaint without each other.
class Inlay : public QObject {
public:
    /// Both outlive it.
    Inlay(QWidget& cover, QWidget& host);
    /// Takes the cover off for good.
    void withdraw();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void attach();
    void detach();
    void place();

    QWidget& cover_;
    QWidget& host_;
};

}  // namespace warpshop
