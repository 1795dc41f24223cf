#include "ui/batch/export_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <algorithm>

#include "app/files/format_names.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_options_dialog.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

void choose_value(QComboBox* box, const QString& value) {
    if (box->findData(value) < 0) box->insertItem(1, QFileInfo(value).fileName(), value);
    box->setCurrentIndex(box->findData(value));
}

template <size_t Count>
QList<std::pair<QString, QString>> with_words(const std::array<std::string_view, Count>& values,
                                              const QStringList& words) {
    QList<std::pair<QString, QString>> items;
    for (const std::string_view value : values) items.emplace_back(QString::fromUtf8(value), words.at(items.size()));
    return items;
}

}  // namespace

void add_form_row(QFormLayout& form, const QString& text, std::initializer_list<QWidget*> controls) {
    auto* row = new QHBoxLayout;
    for (QWidget* control : controls) row->addWidget(control, row->count() == 0 ? 1 : 0);
    auto* label = new QLabel(text);
    label->setBuddy(*controls.begin());
    form.addRow(label, row);
}

ExportForm::ExportForm() {
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    QList<std::pair<QString, QString>> formats{{"", tr("The same as each picture")}};
    for (const QString& filter : save_name_filters())
        formats.emplace_back(filter.section("*.", 1, 1).remove(u')').trimmed(), filter.section(" (", 0, 0));
    add_form_row(*form, tr("&Format"),
                 {make_choice("extension", tr("Format"), tr("The format of the results"), formats),
                  make_choice("depth", tr("Depth"), tr("The bits of a sample, as far as the format has them"),
                              {{"", tr("Each picture's depth")},
                               {"8", tr("8 bits")},
                               {"16", tr("16 bits")},
                               {"32", tr("32-bit floats")}})});
    add_form_row(*form, tr("Nam&e"),
                 {make_text("name", tr("Name"), tr("The results' names, such as trip-{date}-{number}"),
                            tr("{name}, with any text, {date} and {number}")),
                  make_switch("versions", tr("Kept &versions too"), tr("Kept versions too"),
                              tr("Also write each version that is kept of a picture"))});
    add_form_row(*form, tr("Lo&ng edge"),
                 {make_number("long-edge", tr("Long edge"),
                              tr("Shrink each result so that its longer side has at most this many pixels"), 1'000'000,
                              tr(" px"), tr("Full size")),
                  make_choice("sharpen", tr("Sharpening"), tr("Sharpen each result at its final size"),
                              with_words(sharpening_names,
                                         {tr("No sharpening"), tr("Sharpen for screens"), tr("Sharpen for print")}))});
    add_form_row(*form, tr("&Quality"),
                 {make_number("quality", tr("Quality"),
                              tr("For %1: higher is truer and larger. Auto is %2, but keeps a lossless file so")
                                  .arg(lossy_format_names().c_str())
                                  .arg(default_quality),
                              100, {}, tr("Auto")),
                  make_switch("lossless", tr("&Lossless"), tr("Lossless"),
                              tr("For %1: keep every pixel exactly").arg(optionally_lossless_format_names().c_str()))});
    QComboBox* colors =
        make_choice("output-profile", tr("Colours"), tr("The profile to convert to. sRGB is safest for the web"),
                    QList<std::pair<QString, QString>>{{"", tr("Each picture's own")}} +
                        with_words(output_profile_names, {"sRGB", "Display P3", "Adobe RGB"}));
    offer_file(colors, tr("A profile's file…"), tr("ICC profiles (*.icc *.icm *.ICC *.ICM)"));
    add_form_row(
        *form, tr("Colo&urs"),
        {colors, make_number("dpi", tr("Resolution"), tr("What the file says of its size on paper; no pixel changes"),
                             UINT16_MAX, tr(" dpi"), tr("Each picture's dpi"))});
    add_form_row(*form, tr("&Metadata"),
                 {make_choice("strip", tr("Metadata"), tr("What to leave out; the colour profile always stays"),
                              with_words(strip_names, strip_choices()))});
    QLineEdit* words = make_text("watermark-text", tr("Watermark"), tr("Words to put on each result"), tr("No words"));
    QComboBox* logo =
        make_choice("watermark", tr("Watermark picture"), tr("A logo to put on each result"), {{"", tr("No picture")}});
    offer_file(logo, tr("Choose a picture…"), tr("Pictures (%1)").arg(picture_patterns()));
    add_form_row(*form, tr("Watermar&k"), {words, logo});
    add_form_row(
        *form, {},
        {make_choice("watermark-place", tr("Watermark place"), tr("Where the watermark lies"),
                     with_words(Watermark::place_names, {tr("Bottom right"), tr("Bottom left"), tr("Top right"),
                                                         tr("Top left"), tr("Middle")})),
         make_number("watermark-size", tr("Watermark size"), tr("Its greatest width, as a part of the longer side"),
                     100, tr("% wide")),
         make_number("watermark-opacity", tr("Watermark opacity"), tr("How strongly it shows"), 100, tr("% opaque"))});
    auto* codec =
        described(new QCheckBox(tr("Read and write &JPEG on the graphics card")), tr("JPEG on the graphics card"),
                  tr("Faster for many pictures, with NVIDIA's nvJPEG. The pixels differ very slightly."));
    fields_.push_back({"codec", codec, [codec] { return codec->isChecked() ? "gpu" : "cpu"; },
                       [codec](const QString& value) { codec->setChecked(value == u"gpu"); }});
    connect(codec, &QCheckBox::toggled, this, &ExportForm::changed);
    form->addRow(QString(), codec);
    connect(this, &ExportForm::changed, this, &ExportForm::enable_what_applies);
}

ExportValues ExportForm::values() const {
    ExportValues values;
    for (const ExportSetting& setting : export_settings()) {
        const Field& own = field(setting.key);
        const std::string value = own.get().toStdString();
        if (own.control->isEnabledTo(this) && value != setting.get({})) values[setting.key] = value;
    }
    return values;
}

void ExportForm::set_values(const ExportValues& values) {
    const QSignalBlocker quiet(this);
    for (const ExportSetting& setting : export_settings())
        field(setting.key)
            .set(QString::fromStdString(values.contains(setting.key) ? values.at(setting.key) : setting.get({})));
    enable_what_applies();
}

QComboBox* ExportForm::make_choice(const char* key, const QString& name, const QString& tip,
                                   const QList<std::pair<QString, QString>>& items) {
    auto* box = described(new QComboBox, name, tip);
    for (const auto& [value, words] : items) box->addItem(words, value);
    fields_.push_back({key, box, [box] { return box->currentData().toString(); },
                       [box](const QString& value) { choose_value(box, value); }});
    connect(box, &QComboBox::currentIndexChanged, this, &ExportForm::changed);
    return box;
}

void ExportForm::offer_file(QComboBox* box, const QString& words, const QString& filter) {
    box->addItem(words);
    connect(box, &QComboBox::activated, this, [this, box, filter](int index) {
        if (index != box->count() - 1) return;
        box->setCurrentIndex(0);
        ask_file_to_open(this, box->accessibleName(), {filter},
                         [box](const QString& path) { choose_value(box, path); });
    });
}

QSpinBox* ExportForm::make_number(const char* key, const QString& name, const QString& tip, int most,
                                  const QString& suffix, const QString& none) {
    auto* box = described(new QSpinBox, name, tip);
    box->setRange(none.isEmpty() ? 1 : 0, most);
    box->setSingleStep(most > 100 ? 100 : 1);
    box->setSuffix(suffix);
    box->setSpecialValueText(none);
    fields_.push_back({key, box, [box] { return QString::number(box->value()); },
                       [box](const QString& value) { box->setValue(value.toInt()); }});
    connect(box, &QSpinBox::valueChanged, this, &ExportForm::changed);
    return box;
}

QCheckBox* ExportForm::make_switch(const char* key, const QString& text, const QString& name, const QString& tip) {
    auto* box = described(new QCheckBox(text), name, tip);
    fields_.push_back({key, box, [box] { return box->isChecked() ? "on" : "off"; },
                       [box](const QString& value) { box->setChecked(value == u"on"); }});
    connect(box, &QCheckBox::toggled, this, &ExportForm::changed);
    return box;
}

QLineEdit* ExportForm::make_text(const char* key, const QString& name, const QString& tip, const QString& placeholder) {
    auto* line = described(new QLineEdit, name, tip);
    line->setPlaceholderText(placeholder);
    fields_.push_back(
        {key, line, [line] { return line->text(); }, [line](const QString& value) { line->setText(value); }});
    connect(line, &QLineEdit::textChanged, this, &ExportForm::changed);
    return line;
}

const ExportForm::Field& ExportForm::field(std::string_view key) const {
    return fields_.at(std::ranges::find(fields_, key, &Field::key) - fields_.begin());
}

void ExportForm::enable_what_applies() {
    const QString name = "picture." + field("extension").get();
    const bool any = !can_save_as(name);
    const Capacity capacity = any ? Capacity{.lossy = true} : format_for_saving(name).capacity;
    field("depth").control->setEnabled(any || capacity.deepest != Depth::u8);
    field("lossless").control->setEnabled(capacity.lossy && capacity.lossless);
    field("quality").control->setEnabled(any ||
                                         (capacity.lossy && !(capacity.lossless && field("lossless").get() == u"on")));
    const bool has_watermark = !field("watermark").get().isEmpty() || !field("watermark-text").get().isEmpty();
    for (const char* key : {"watermark-place", "watermark-size", "watermark-opacity"})
        field(key).control->setEnabled(has_watermark);
}

}  // namespace warpshop
