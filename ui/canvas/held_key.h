#pragma once

#include <QWidget>
#include <functional>

namespace warpshop {

/// Reports when a key goes down and comes up anywhere in a widget's window and its floating panels, text fields apart.
class HeldKey : public QObject {
public:
    HeldKey(QWidget* widget, Qt::Key key, std::function<void(bool held)> report);

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    bool listens_to(const QWidget* receiver) const;
    void set_held(bool held);

    QWidget* widget_;
    Qt::Key key_;
    std::function<void(bool)> report_;
    bool held_ = false;
    /// Where the key needs AltGr and that is let go first, it comes up under another name.
    quint32 scan_code_ = 0;
};

}  // namespace warpshop
