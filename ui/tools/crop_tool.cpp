#include "ui/tools/crop_tool.h"

#include <QComboBox>
#include <QLineEdit>
#include <cmath>
#include <numbers>

#include "app/document/geometry.h"
#include "ui/canvas/marks.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr int is_paper_role = Qt::UserRole + 1;

struct NamedRatio {
    QString name;
    double ratio;
    /// It lies as the picture does.
    bool is_paper = false;
};

std::vector<NamedRatio> listed_ratios() {
    std::vector<NamedRatio> list;
    for (const QSize size : {QSize(1, 1), {3, 2}, {2, 3}, {4, 3}, {3, 4}, {5, 4}, {4, 5}, {16, 9}, {9, 16}})
        list.push_back(
            {QStringLiteral("%1:%2").arg(size.width()).arg(size.height()), 1.0 * size.width() / size.height()});
    for (const auto& [name, ratio] : {std::pair("10 × 15 cm", 1.5),
                                      {"13 × 18 cm", 18.0 / 13},
                                      {"5 × 7 in", 1.4},
                                      {"8 × 10 in", 1.25},
                                      {"11 × 14 in", 14.0 / 11},
                                      {"A4, A3", std::numbers::sqrt2},
                                      {"Letter", 11 / 8.5}})
        list.push_back({QString::fromUtf8(name), ratio, true});
    return list;
}

Qt::CursorShape resize_cursor(Qt::Edges edges) {
    if (!edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge)) return Qt::SizeHorCursor;
    if (!edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge)) return Qt::SizeVerCursor;
    return edges.testFlag(Qt::TopEdge) == edges.testFlag(Qt::LeftEdge) ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

void draw_crop(QPainter& painter, const QRectF& crop, const QRectF& canvas) {
    QPainterPath outline;
    outline.addRect(crop);
    QPainterPath outside = outline;
    outside.addRect(canvas.united(crop));
    painter.fillPath(outside, mark_shadow);

    painter.setPen(QColor(255, 255, 255, 90));
    for (const double third : {1.0 / 3, 2.0 / 3}) {
        const QPointF cross = crop.topLeft() + third * QPointF(crop.width(), crop.height());
        painter.drawLine(QLineF(cross.x(), crop.top(), cross.x(), crop.bottom()));
        painter.drawLine(QLineF(crop.left(), cross.y(), crop.right(), cross.y()));
    }
    draw_outlined(painter, outline, theme::text, 1);

    painter.setPen(mark_shadow);
    painter.setBrush(theme::accent);
    for (const double x : {crop.left(), crop.center().x(), crop.right()}) {
        for (const double y : {crop.top(), crop.center().y(), crop.bottom()}) {
            if (QPointF(x, y) != crop.center()) painter.drawRect(QRectF(x - 4, y - 4, 8, 8));
        }
    }
}

}  // namespace

void CropTool::set_ratio(double ratio) {
    ratio_ = ratio;
    frame_.set_ratio(ratio < 0 ? 1.0 * picture_.width() / picture_.height() : ratio);
    emit changed();
}

QWidget* CropTool::make_options() {
    auto* chooser =
        described(new QComboBox, tr("Crop ratio"), tr("Width to height of the crop. Choose one, or type your own."));
    chooser->setMaxVisibleItems(20);
    chooser->addItem(tr("Free"), 0.0);
    chooser->addItem(tr("As the picture"), -1.0);
    for (const NamedRatio& listed : listed_ratios()) {
        chooser->addItem(listed.name, listed.ratio);
        chooser->setItemData(chooser->count() - 1, listed.is_paper, is_paper_role);
    }
    chooser->setEditable(true);
    chooser->setInsertPolicy(QComboBox::NoInsert);
    chooser->setCompleter(nullptr);
    const auto take = [this, chooser] {
        const QString text = chooser->currentText().trimmed();
        const int item = text.size() == 2 && text.startsWith('A', Qt::CaseInsensitive) && text[1].isDigit()
                             ? chooser->findText("A4", Qt::MatchStartsWith)
                             : chooser->findText(text, Qt::MatchFixedString);
        const std::optional<double> ratio = item < 0 ? parse_ratio(text) : chooser->itemData(item).toDouble();
        if (!ratio) {
            emit refused(tr("Type a ratio as width and height, such as 3:2 or 8.5 x 11."));
            return;
        }
        const bool is_turned = chooser->itemData(item, is_paper_role).toBool() && picture_.height() > picture_.width();
        set_ratio(is_turned ? 1 / *ratio : *ratio);
        emit options_settled();
    };
    connect(chooser, &QComboBox::activated, this, take);
    connect(chooser->lineEdit(), &QLineEdit::returnPressed, this, take);
    connect(this, &CropTool::ratio_changed, chooser, [chooser](double ratio) {
        const int item = chooser->findData(ratio);
        const int paper = ratio > 0 ? chooser->findData(1 / ratio) : -1;
        chooser->setCurrentIndex(item < 0 && chooser->itemData(paper, is_paper_role).toBool() ? paper : item);
        chooser->setEditText(chooser->currentIndex() >= 0 ? chooser->itemText(chooser->currentIndex())
                                                          : QString::number(ratio, 'g', 4));
    });
    return chooser;
}

void CropTool::reset(QSize picture) {
    picture_ = picture;
    frame_.reset(picture);
    set_ratio(0);
    emit ratio_changed(0);
}

void CropTool::set_rectangle(const QRect& rectangle) {
    ratio_ = 0;
    for (const NamedRatio& listed : listed_ratios()) {
        for (const double ratio : {listed.ratio, 1 / listed.ratio}) {
            if (ratio_ == 0 && std::abs(rectangle.width() - ratio * rectangle.height()) <= (1 + ratio) / 2)
                ratio_ = ratio;
        }
    }
    frame_.set_rectangle(rectangle, ratio_);
    emit ratio_changed(ratio_);
}

bool CropTool::takes_key(int key) const {
    return key == Qt::Key_X || key == Qt::Key_Return || key == Qt::Key_Enter || !arrow_direction(key).isNull();
}

void CropTool::press_key(int key, const Touch& touch) {
    if (key == Qt::Key_X) return turn_frame();
    constexpr double key_step = 8;
    const QPointF distance = arrow_direction(key) * std::max(1.0, std::floor(key_step * touch.reach / handle_reach));
    if (distance.isNull()) return commit();
    touch.modifiers.testFlag(Qt::ShiftModifier) ? frame_.resize_by(distance) : frame_.move_by(distance);
}

void CropTool::turn_frame() {
    const QSize size = frame_.rectangle().isEmpty() ? picture_ : frame_.rectangle().size();
    frame_.reset(picture_);
    set_ratio(ratio_ > 0 ? 1 / ratio_ : 1.0 * size.height() / size.width());
    emit ratio_changed(ratio_);
}

Qt::CursorShape CropTool::cursor(const Touch& touch) const {
    const Qt::Edges edges = frame_.edges_at(touch.point, touch.reach);
    if (edges != Qt::Edges()) return resize_cursor(edges);
    return frame_.contains(touch.point) ? Qt::SizeAllCursor : Qt::CrossCursor;
}

void CropTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    const QRectF crop = frame_.rectangle();
    if (!crop.isEmpty()) draw_crop(painter, to_canvas.mapRect(crop), painter.window());
}

QString CropTool::measure() const {
    const QRect crop = frame_.rectangle();
    return crop.isEmpty() ? QString() : tr("%1 × %2").arg(crop.width()).arg(crop.height());
}

void CropTool::commit() {
    const QRect rectangle = frame_.rectangle();
    if (rectangle.isEmpty()) return;
    emit chosen(rectangle);
    emit finished();
}

}  // namespace warpshop
