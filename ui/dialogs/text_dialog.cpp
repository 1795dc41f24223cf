#include "ui/dialogs/text_dialog.h"

#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QVBoxLayout>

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

QPlainTextEdit* open_viewer(QWidget* parent, const QString& title, const QString& sentence, const QString& text,
                            QSize size) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* column = new QVBoxLayout(dialog);
    if (!sentence.isEmpty()) {
        QLabel* label = plain_label(sentence);
        label->setWordWrap(true);
        column->addWidget(label);
    }
    auto* view = new QPlainTextEdit(text);
    view->setReadOnly(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    view->setAccessibleName(title);
    column->addWidget(view);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* copy = buttons->addButton(QObject::tr("Copy &All"), QDialogButtonBox::ActionRole);
    describe(copy, QObject::tr("Copy all"), QObject::tr("Put all of this text on the clipboard"));
    column->addWidget(buttons);
    QObject::connect(copy, &QPushButton::clicked, dialog, [text] { QGuiApplication::clipboard()->setText(text); });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->resize(size);
    dialog->show();
    return view;
}

}  // namespace

void show_text(QWidget* parent, const QString& title, const QString& text) {
    open_viewer(parent, title, {}, text, {720, 380});
}

void show_code(QWidget* parent, const QString& title, const QString& sentence, const QString& code) {
    QPlainTextEdit* view = open_viewer(parent, title, sentence, code, {980, 620});
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    new CodeColors(view->document());
}

}  // namespace warpshop
