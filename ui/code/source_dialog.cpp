#include "ui/code/source_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QFile>
#include <QLabel>
#include <QRegularExpression>
#include <QShortcut>

#include "ui/code/code_edit.h"
#include "ui/code/find_bar.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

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

void show_source(QWidget* parent, const FilterPointer& filter, const std::string& variant) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QLabel* sentence = plain_label();
    sentence->setWordWrap(true);
    auto* variants = described(new QComboBox, QObject::tr("Variant"), QObject::tr("Whose source to read"));
    for (const Variant& each : filter->variants) {
        if (each.role != Role::user) variants->addItem(QString::fromStdString(each.id));
    }
    auto* files = described(new QComboBox, QObject::tr("File"),
                            QObject::tr("The variant's own file in gpu/filters, and those that it builds on"));
    files->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* view = new CodeEdit;
    view->setAccessibleName(QObject::tr("Source"));
    view->setReadOnly(true);
    auto* find_bar = new FindBar(*view);

    auto* heading = new QHBoxLayout;
    heading->addWidget(variants);
    heading->addWidget(sentence, 1);
    heading->addWidget(files);
    auto* column = new QVBoxLayout(dialog);
    column->addLayout(heading);
    column->addWidget(view, 1);
    column->addWidget(find_bar);

    const auto show_variant = [=] {
        const Variant& shown = find_variant(*filter, variants->currentText().toStdString());
        dialog->setWindowTitle(QString::fromStdString(filter->label + ": " + shown.id));
        sentence->setText(QString::fromStdString(shown.help));
        files->clear();
        files->addItems(source_files(shown));
    };
    variants->setCurrentText(QString::fromStdString(variant));
    QObject::connect(variants, &QComboBox::currentIndexChanged, dialog, show_variant);
    QObject::connect(files, &QComboBox::currentTextChanged, view,
                     [view](const QString& name) { view->load(read_source(name)); });
    QObject::connect(new QShortcut(QKeySequence::Find, dialog), &QShortcut::activated, find_bar, &FindBar::begin);
    show_variant();
    dialog->resize(1060, 620);
    dialog->show();
}

}  // namespace warpshop
