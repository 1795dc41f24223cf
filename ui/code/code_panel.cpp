#include "ui/code/code_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileInfo>
#include <QKeyEvent>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>

#include "app/document/kernel_library.h"
#include "app/files/atomic_file.h"
#include "ui/code/code_edit.h"
#include "ui/code/find_bar.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// Nothing if the file cannot be read.
std::optional<QString> text_on_disk(const QString& path) {
    try {
        return read_kernel_text(path);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

CodePanel::CodePanel(KernelLibrary& library, QWidget* parent)
    : QWidget(parent),
      library_(library),
      files_(described(new QComboBox, tr("Your files"), tr("The files in %1").arg(library.folder()))),
      save_button_(described(new QPushButton(tr("Save")), tr("Save the code"), tr("Save, compile and run (Ctrl+S)"))),
      editor_(described(new CodeEdit, tr("Code"), {})),
      find_bar_(new FindBar(*editor_)),
      message_(plain_label()),
      buttons_(new QGridLayout) {
    editor_->setToolTip({});
    editor_->installEventFilter(this);
    editor_->setEnabled(false);
    files_->setPlaceholderText(tr("Choose a file, or Lab > New Filter"));
    files_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    save_button_->setEnabled(false);
    message_->setObjectName("code-message");
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setAlignment(Qt::AlignTop);
    // A message that comes and goes must not move the code or the picture.
    auto* messages = new QScrollArea;
    messages->setFixedHeight(5 * fontMetrics().lineSpacing());
    messages->setFrameShape(QFrame::NoFrame);
    messages->setFocusPolicy(Qt::NoFocus);
    messages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    messages->setWidgetResizable(true);
    messages->setWidget(message_);

    auto* heading = new QHBoxLayout;
    heading->addWidget(files_, 1);
    heading->addWidget(save_button_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 4, 4);
    column->setSpacing(4);
    column->addLayout(heading);
    column->addWidget(editor_, 1);
    column->addWidget(find_bar_);
    column->addWidget(messages);
    column->addLayout(buttons_);
    setFocusProxy(editor_);

    connect(files_, &QComboBox::activated, this, [this] {
        const QString chosen = files_->currentData().toString();
        list_files();
        open(chosen);
    });
    connect(save_button_, &QPushButton::clicked, this, [this] { save(); });
    connect(editor_, &QsciScintilla::modificationChanged, this, &CodePanel::list_files);
    connect(&library, &KernelLibrary::paths_changed, this, &CodePanel::list_files);
    connect(&library, &KernelLibrary::compiled, this, &CodePanel::follow_compiler);
    list_files();
}

QSize CodePanel::sizeHint() const { return {fontMetrics().averageCharWidth() * 80, 500}; }

bool CodePanel::is_modified() const { return editor_->isModified(); }

QPushButton* CodePanel::add_button(const QString& text, const QString& tip) {
    auto* button = described(new QPushButton(text), text, tip);
    buttons_->addWidget(button, buttons_->count() / 2, buttons_->count() % 2);
    return button;
}

void CodePanel::open(const QString& path) {
    if (path == path_) return editor_->setFocus();
    confirm_leaving([this, path] {
        read_file(path);
        library_.compile(path);
        editor_->setFocus();
    });
}

void CodePanel::confirm_leaving(const std::function<void()>& then) {
    if (!is_modified()) return then();
    auto* box = new QMessageBox(QMessageBox::Question, "Warpshop", {},
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window());
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(tr("Save your changes to %1?").arg(QFileInfo(path_).fileName()));
    connect(box->button(QMessageBox::Save), &QPushButton::clicked, this, [this, then] { save(then); });
    connect(box->button(QMessageBox::Discard), &QPushButton::clicked, this, [this, then] {
        editor_->load(saved_text_);
        then();
    });
    box->open();
}

void CodePanel::report(const QString& text, bool is_problem, const std::vector<int>& lines) {
    message_->setText(text);
    message_->setStyleSheet("color: " + (is_problem ? theme::problem : theme::muted).name());
    std::vector<Diagnostic> marks;
    for (const int line : lines) {
        if (line > 0) marks.push_back({line, tr("at fault; see below")});
    }
    if (marks.empty()) return;
    editor_->mark(marks);
    editor_->ensureLineVisible(marks.front().line - 1);
}

void CodePanel::list_files() {
    files_->clear();
    QStringList paths = library_.paths();
    if (!path_.isEmpty() && !paths.contains(path_)) paths << path_;
    for (const QString& path : paths)
        files_->addItem(QFileInfo(path).fileName() + (path == path_ && is_modified() ? " *" : ""), path);
    files_->setCurrentIndex(files_->findData(path_));
}

void CodePanel::read_file(const QString& path) {
    const std::optional<QString> text = text_on_disk(path);
    path_ = path;
    saved_text_ = text.value_or(QString());
    editor_->load(saved_text_);
    // Saving would replace a file that nobody has seen.
    editor_->setEnabled(text.has_value());
    save_button_->setEnabled(text.has_value());
    list_files();
    report(tr("Compiling…"), false);
    emit path_changed();
}

void CodePanel::save(const std::function<void()>& then) {
    if (!save_button_->isEnabled()) return;
    const auto write = [this, then] {
        try {
            write_atomically(path_, editor_->text().toUtf8());
        } catch (const Error& error) {
            return show_error(window(), tr("The code was not saved."), error.what());
        }
        saved_text_ = text_on_disk(path_).value_or(QString());
        editor_->setModified(false);
        report(tr("Compiling…"), false);
        emit saved();
        library_.compile(path_);
        if (then) then();
    };
    if (text_on_disk(path_).value_or(saved_text_) == saved_text_) return write();
    ask_to_confirm(window(),
                   tr("Another program has changed %1. Replace its version?").arg(QFileInfo(path_).fileName()),
                   tr("&Replace"), write);
}

void CodePanel::follow_compiler(const QString& path, bool is_in_use) {
    if (path != path_) return;
    if (text_on_disk(path).value_or(saved_text_) != saved_text_) {
        if (is_modified())
            return report(tr("Another program has changed this file. Your unsaved version is still here."), true);
        const int first_line = editor_->firstVisibleLine();
        read_file(path);
        editor_->setFirstVisibleLine(first_line);
    }
    const std::vector<Diagnostic> diagnostics = library_.diagnostics(path);
    editor_->mark(diagnostics);
    const auto error = std::ranges::find_if(diagnostics, &Diagnostic::is_error);
    if (is_in_use || error == diagnostics.end()) return report(tr("It compiles."), false);
    if (error->line > 0) editor_->ensureLineVisible(error->line - 1);
    report((error->line > 0 ? tr("Line %1: %2").arg(error->line).arg(error->message) : error->message) +
               (library_.code(path) ? '\n' + tr("The last good version stays in use.") : QString()),
           true);
}

bool CodePanel::take_own_key(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (!key->matches(QKeySequence::Save) && !key->matches(QKeySequence::Find)) return false;
    event->accept();
    if (event->type() == QEvent::KeyPress) key->matches(QKeySequence::Save) ? save() : find_bar_->begin();
    return true;
}

bool CodePanel::event(QEvent* event) { return take_own_key(event) || QWidget::event(event); }

bool CodePanel::eventFilter(QObject* /*watched*/, QEvent* event) { return take_own_key(event); }

}  // namespace warpshop
