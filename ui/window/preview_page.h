#pragma once

#include <QImage>
#include <QWidget>

namespace warpshop {

/// Stands in for the editor while a RAW file is decoded, with the picture that its camera embedded.
class PreviewPage : public QWidget {
    Q_OBJECT

public:
    void set_picture(const QImage& picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage picture_;
};

}  // namespace warpshop
