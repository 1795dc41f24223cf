#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>

namespace warpshop::theme {
namespace {

class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        switch (hint) {
            case SH_Slider_AbsoluteSetButtons:
                return Qt::LeftButton;
            case SH_DialogButtonBox_ButtonsHaveIcons:
            case SH_EtchDisabledText:
            case SH_ComboBox_Popup:
                return 0;
            default:
                return QProxyStyle::styleHint(hint, option, widget, data);
        }
    }

    /// Fusion's grey is as bright as these icons are.
    QPixmap generatedIconPixmap(QIcon::Mode mode, const QPixmap& pixmap,
                                const QStyleOption* /*option*/) const override {
        if (mode != QIcon::Disabled) return pixmap;
        QPixmap dimmed = pixmap;
        QPainter painter(&dimmed);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(dimmed.rect(), disabled);
        painter.end();
        return dimmed;
    }
};

QPalette dark_palette() {
    QPalette palette(raised, panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, disabled);
    }
    palette.setColor(QPalette::Base, well);
    palette.setColor(QPalette::AlternateBase, panel);
    palette.setColor(QPalette::ToolTipBase, raised);
    palette.setColor(QPalette::PlaceholderText, muted);
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, canvas);
    palette.setColor(QPalette::Link, accent);
    return palette;
}

QString style_sheet() {
    QFile file(":/theme.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::initializer_list<std::pair<const char*, QColor>> colors = {
        {"@canvas", canvas}, {"@well", well},   {"@panel", panel},       {"@raised", raised}, {"@line", line},
        {"@text", text},     {"@muted", muted}, {"@disabled", disabled}, {"@accent", accent}, {"@problem", problem}};
    for (const auto& [name, color] : colors) sheet.replace(name, color.name());
    return sheet;
}

}  // namespace

void apply() {
    QApplication::setStyle(new Style);
    QApplication::setPalette(dark_palette());
    QApplication::setWindowIcon(icon("warpshop"));
    qApp->setStyleSheet(style_sheet());
}

QIcon icon(const char* name) { return QIcon(QStringLiteral(":/icons/%1.svg").arg(name)); }

}  // namespace warpshop::theme
