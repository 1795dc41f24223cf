#include "ui/filmstrip/parts_dialog.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/widgets/controls.h"

namespace warpshop {

void ask_look_parts(QWidget* parent, const std::function<void(const LookParts&)>& then) {
    const std::vector<std::tuple<LookPart, QString, QString>> choices{
        {LookPart::white, QObject::tr("&White balance"), QObject::tr("Temperature and tint")},
        {LookPart::light, QObject::tr("&Light"), QObject::tr("Exposure, tone and curves")},
        {LookPart::color, QObject::tr("C&olour"), QObject::tr("Saturation, the mixer, grading and LUTs")},
        {LookPart::detail, QObject::tr("&Detail"), QObject::tr("Sharpening, denoising and blurs")},
        {LookPart::effects, QObject::tr("&Effects"), QObject::tr("Vignette, grain and all other filters")},
        {LookPart::lens, QObject::tr("Le&ns corrections"), QObject::tr("In place of each picture's own")},
        {LookPart::frame, QObject::tr("C&rop and straightening"),
         QObject::tr("In place of each picture's own, in the same pixels")},
        {LookPart::local, QObject::tr("Local &adjustments"), QObject::tr("Beside each picture's own")},
        {LookPart::marks, QObject::tr("&Text, overlays and drawings"), QObject::tr("Beside each picture's own")}};
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Paste Parts of the Look"));
    auto* column = new QVBoxLayout(dialog);
    const auto chosen = std::make_shared<LookParts>(usual_look_parts());
    for (const auto& [part, text, tip] : choices) {
        auto* box = described(new QCheckBox(text), QString(text).remove('&'), tip);
        box->setChecked(chosen->contains(part));
        column->addWidget(box);
        QObject::connect(box, &QCheckBox::toggled, box, [chosen, own = part](bool is_on) {
            chosen->erase(own);
            if (is_on) chosen->insert(own);
        });
    }
    column->addWidget(plain_label(QObject::tr("What is hidden or healed stays with its picture."), "muted"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(QObject::tr("&Paste"));
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [chosen, then] { then(*chosen); });
    dialog->open();
}

}  // namespace warpshop
