#pragma once

#include <QWidget>

namespace warpshop {

/// Repeats, inside an inlay, a widget that the inlay hides. The original still takes the input.
class Mirror : public QWidget {
public:
    /// `cover` lies over `host`, and `original` is in the host's window. The mirror goes when `original` or `cover`
    /// does.
    Mirror(QWidget& original, QWidget& cover, const QWidget& host);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    QWidget& original_;
    const QWidget& host_;
    bool is_painting_ = false;
};

}  // namespace warpshop
