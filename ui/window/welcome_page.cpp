#include "ui/window/welcome_page.h"

#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QRadioButton>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/document/sample_picture.h"
#include "app/document/settings.h"
#include "ui/widgets/controls.h"
#include "ui/workspace/layout_switch.h"
#include "ui/workspace/opener.h"

namespace warpshop {
namespace {

constexpr QSize preview_size(420, 280);
constexpr qsizetype most_listed = 4;

QRadioButton* make_layout_choice(LayoutSwitch& layout, Layout own, const QString& text) {
    auto* button = described(new QRadioButton(text), text, WelcomePage::tr("F5 and F6 change the layout at any time"));
    layout.follow(button, [button, own](bool is_photo) { button->setChecked(is_photo == (own == Layout::photo)); });
    QObject::connect(button, &QRadioButton::clicked, &layout, [&layout, own] { layout.set(own); });
    return button;
}

}  // namespace

WelcomePage::WelcomePage(Opener& opener, LayoutSwitch& layout) : opener_(opener), recent_(new QVBoxLayout) {
    setObjectName("welcome");
    auto* preview = new QToolButton;
    preview->setIconSize(preview_size);
    describe(preview, tr("Sample picture"), tr("Open this picture"));

    QLabel* title = plain_label("Warpshop");
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 2.6);
    title->setFont(large);
    auto* open = new QPushButton(tr("Open a Picture…"));
    open->setProperty("primary", true);
    describe(open, tr("Open a picture"), tr("Choose a picture or a recipe (Ctrl+O)"));
    auto* sample = new QPushButton(tr("Try the Sample"));
    describe(sample, tr("Try the sample"), tr("Open a picture that Warpshop paints itself"));
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {open, sample}) {
        button->setAutoDefault(true);
        button->setMinimumHeight(34);
        buttons->addWidget(button);
    }

    auto* words = new QVBoxLayout;
    words->addStretch();
    words->addWidget(title);
    words->addWidget(plain_label(tr("Drop a picture here, paste one, or open a file."), "muted"));
    words->addSpacing(16);
    words->addWidget(make_layout_choice(layout, Layout::photo, tr("Photo: edit photographs")));
    words->addWidget(make_layout_choice(layout, Layout::lab, tr("Lab: compare and write GPU kernels")));
    words->addSpacing(16);
    words->addLayout(buttons);
    words->addSpacing(10);
    words->addLayout(recent_);
    words->addStretch();
    recent_->setSpacing(0);
    auto* row = new QHBoxLayout(this);
    row->addStretch();
    row->addWidget(preview);
    row->addSpacing(32);
    row->addLayout(words);
    row->addStretch();
    setFocusProxy(open);

    connect(open, &QPushButton::clicked, &opener, &Opener::choose_file);
    connect(sample, &QPushButton::clicked, &opener, &Opener::open_sample);
    connect(preview, &QToolButton::clicked, &opener, &Opener::open_sample);
    preview->setIcon(QPixmap::fromImage(paint_sample(qRound(preview_size.width() * devicePixelRatioF()))));
}

void WelcomePage::showEvent(QShowEvent* /*event*/) {
    while (recent_->count() > 0) delete recent_->itemAt(0)->widget();
    const QStringList paths = recent_files().mid(0, most_listed);
    if (!paths.isEmpty()) recent_->addWidget(plain_label(tr("Recent"), "muted"));
    for (const QString& path : paths) {
        const QString name = QFileInfo(path).fileName();
        auto* button = new QToolButton;
        button->setText(without_mnemonics(fontMetrics().elidedText(name, Qt::ElideMiddle, 280)));
        describe(button, name, path);
        connect(button, &QToolButton::clicked, this, [this, path] { opener_.open(path); });
        recent_->addWidget(button);
    }
}

}  // namespace warpshop
