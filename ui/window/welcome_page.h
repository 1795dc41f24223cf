#pragma once

#include <QFrame>

class QVBoxLayout;

namespace warpshop {

class Opener;

/// What the window shows until a picture is open.
class WelcomePage : public QFrame {
    Q_OBJECT

public:
    explicit WelcomePage(Opener& opener);

protected:
    void showEvent(QShowEvent* event) override;

private:
    Opener& opener_;
    QVBoxLayout* recent_;
};

}  // namespace warpshop
