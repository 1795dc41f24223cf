#include "ui/dialogs/source_dialog.h"

#include <QComboBox>
#include <QFile>
#include <QHBoxLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

#include "ui/dialogs/text_dialog.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

class CodeColors : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        // A later rule paints over an earlier one.
        static const std::array<std::pair<QRegularExpression, QColor>, 3> rules = {{
            {QRegularExpression(R"(^#\w+|\b(auto|bool|const|constexpr|double|else|float|for|if|int|namespace|return|)"
                                R"(struct|class|template|typename|unsigned|using|void|while)\b)"),
             QColor(0x8a, 0xb8, 0xe6)},
            {QRegularExpression(R"(\b(__\w+|(thread|block|grid)(Idx|Dim))\b)"), theme::accent},
            {QRegularExpression("//.*"), QColor(0x8f, 0xa8, 0x86)},
        }};
        for (const auto& [pattern, color] : rules) {
            for (const QRegularExpressionMatch& match : pattern.globalMatch(line)) {
                setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), color);
            }
        }
    }
};

QString read_source(const QString& name) {
    QFile file(":/filters/" + name);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

}  // namespace

QStringList source_files(const Variant& variant) {
    static const QRegularExpression mention(R"((\w+/)?\w+\.(cuh|cu|h)\b)");
    QStringList files(QString::fromStdString(variant.source));
    for (qsizetype index = 0; index < files.size(); ++index) {
        const QString folder = files[index].section('/', 0, 0) + '/';
        for (const QRegularExpressionMatch& match : mention.globalMatch(read_source(files[index]))) {
            const QString name = match.capturedLength(1) > 0 ? match.captured() : folder + match.captured();
            if (!files.contains(name) && QFile::exists(":/filters/" + name)) files << name;
        }
    }
    return files;
}

void show_source(QWidget* parent, const QString& title, const Variant& variant) {
    QLabel* sentence = plain_label(QString::fromStdString(variant.help));
    sentence->setWordWrap(true);
    auto* chooser = described(new QComboBox, QObject::tr("File"),
                              QObject::tr("The variant's own file in gpu/filters, and those that it builds on"));
    chooser->addItems(source_files(variant));
    auto* heading = new QHBoxLayout;
    heading->addWidget(sentence, 1);
    heading->addWidget(chooser);

    QPlainTextEdit* view = show_text(parent, title, read_source(chooser->currentText()), {980, 620}, heading);
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    new CodeColors(view->document());
    QObject::connect(chooser, &QComboBox::currentTextChanged, view,
                     [view](const QString& name) { view->setPlainText(read_source(name)); });
}

}  // namespace warpshop
