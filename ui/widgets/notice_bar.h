#pragma once

#include <QFrame>
#include <QTimer>

class QLabel;

namespace warpshop {

/// Messages that float over the foot of their parent and interrupt nothing.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    explicit NoticeBar(QWidget* parent);

    /// Goes away after a few seconds.
    void tell(const QString& text);
    /// Stays until it is dismissed or replaced; no sentences clear it.
    void warn(const QStringList& sentences);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();

    QLabel* message_;
    QTimer expiry_;
};

}  // namespace warpshop
