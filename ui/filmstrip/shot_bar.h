#pragma once

#include <QWidget>

namespace warpshop {

class Filmstrip;

/// The current shot's exposure, and the choice of which shots show and in what order.
class ShotBar : public QWidget {
    Q_OBJECT

public:
    explicit ShotBar(Filmstrip& strip);

signals:
    /// The keyboard can go back to the pictures.
    void settled();
};

/// The filmstrip under such a bar.
QWidget* with_shot_bar(Filmstrip& strip);

}  // namespace warpshop
