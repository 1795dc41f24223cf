#pragma once

#include <QFrame>

class QVBoxLayout;

namespace warpshop {

class LayoutSwitch;
class Opener;

/// What the window shows until a picture is open.
class WelcomePage : public QFrame {
    Q_OBJECT

public:
    WelcomePage(Opener& opener, LayoutSwitch& layout);

protected:
    void showEvent(QShowEvent* event) override;

private:
    Opener& opener_;
    QVBoxLayout* recent_;
};

}  // namespace warpshop
