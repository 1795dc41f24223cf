#include "ui/window/saver.h"

#include <QDir>
#include <QMessageBox>
#include <QPushButton>

#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_options_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/window/result.h"

namespace warpshop {
namespace {

bool is_same_file(const QString& first, const QString& second) {
    return QFileInfo::exists(first) && QFileInfo(first).canonicalFilePath() == QFileInfo(second).canonicalFilePath();
}

}  // namespace

Saver::Saver(const Workspace& workspace) : QObject(&workspace.window), workspace_(workspace) {
    connect(&workspace.document, &Document::source_changed, this, [this] { target_.clear(); });
}

void Saver::save(const Then& then) {
    if (target_.isEmpty()) return save_as(then);
    const auto result = result_or_complain();
    if (!result) return;
    const Metadata& metadata = workspace_.document.source().picture->metadata;
    if (save_losses(target_, *result, metadata, workspace_.settings.save) == accepted_losses_) {
        write(target_, then);
    } else {
        ask_options(target_, then);
    }
}

void Saver::save_as(const Then& then) {
    if (!result_or_complain()) return;
    ask_file_to_save(&workspace_.window, tr("Save As"), proposed_path(), save_name_filters(),
                     [this, then](const QString& path) { ask_options(path, then); });
}

void Saver::save_recipe_as() {
    ask_file_to_save(&workspace_.window, tr("Save Recipe"), beside_source(".json"), {tr("Recipes (*.json)")},
                     [this](const QString& typed) {
                         // A picture's name, picked by mistake, must not be written over.
                         const QString path = typed.endsWith(".json", Qt::CaseInsensitive) ? typed : typed + ".json";
                         ask_before_replacing(&workspace_.window, path, [this, path] { write_recipe(path); });
                     });
}

void Saver::confirm_discard(const Then& then) {
    if (!workspace_.document.is_modified()) return then();
    auto* box = new QMessageBox(QMessageBox::Question, tr("Unsaved Changes"), {},
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &workspace_.window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(tr("Save the changes to %1?").arg(workspace_.document.source().name));
    box->button(QMessageBox::Discard)->setText(tr("&Discard"));
    box->setDefaultButton(QMessageBox::Save);
    connect(box, &QDialog::finished, this, [this, then](int answer) {
        if (answer == QMessageBox::Discard) then();
        // Asked again, in case more was edited while the file was being written.
        if (answer == QMessageBox::Save) save([this, then] { confirm_discard(then); });
    });
    box->open();
}

QString Saver::proposed_path() const {
    if (!target_.isEmpty()) return target_;
    const QString& source = workspace_.document.source().path;
    if (source.isEmpty()) return beside_source(".png");
    return beside_source("-edited." + (can_save_as(source) ? QFileInfo(source).suffix() : "png"));
}

QString Saver::beside_source(const QString& ending) const {
    const Document::Source& source = workspace_.document.source();
    const QFileInfo file(source.path.isEmpty() ? QDir(recent_folder()).filePath(source.name) : source.path);
    return file.dir().filePath(file.completeBaseName() + ending);
}

std::optional<ImageInfo> Saver::result_or_complain() const {
    const Document& document = workspace_.document;
    if (!document.is_open()) return std::nullopt;
    try {
        return output_info(document.steps(), document.source().picture->image.info());
    } catch (const UsageError& error) {
        show_error(&workspace_.window, tr("There is no result to save."), error.what());
        return std::nullopt;
    }
}

void Saver::ask_options(const QString& path, const Then& then) {
    const auto result = result_or_complain();
    if (!result) return;
    const Document::Source& source = workspace_.document.source();
    Replacing replacing = QFileInfo::exists(path) && path != target_ ? Replacing::another_file : Replacing::nothing;
    if (is_same_file(path, source.path)) replacing = Replacing::the_source;
    try {
        auto* dialog = new SaveOptionsDialog(path, *result, source.picture->metadata, workspace_.settings.save,
                                             replacing, &workspace_.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QDialog::accepted, this, [this, dialog, path, then, picture = source.picture] {
            if (workspace_.document.source().picture != picture) return;
            workspace_.settings.save = dialog->options();
            workspace_.settings.store();
            write(path, then);
        });
        dialog->open();
    } catch (const UsageError& error) {
        show_error(&workspace_.window, tr("The picture was not saved."), error.what());
    }
}

void Saver::write(const QString& path, const Then& then) {
    const Document& document = workspace_.document;
    const auto work = [this, then, saved = Saved{path, document.source(), document.steps()},
                       settings = workspace_.settings,
                       result = request_result(document, workspace_.worker)](const std::stop_token& stop) mutable {
        const Image pixels = result(stop);
        const Metadata& metadata = saved.source.picture->metadata;
        save_picture(saved.path, pixels.view(), metadata, settings.save, stop);
        if (is_same_file(saved.path, saved.source.path)) {
            saved.new_source =
                std::make_shared<Picture>(load_picture(saved.path, {.max_pixels = pixels.info().pixels()}));
        }
        return [this, then, saved, losses = save_losses(saved.path, pixels.info(), metadata, settings.save)] {
            accepted_losses_ = losses;
            record(saved);
            if (then) then();
        };
    };
    workspace_.jobs.run(
        {tr("Saving %1…").arg(QFileInfo(path).fileName()), tr("The picture was not saved."), true, work});
}

void Saver::record(const Saved& saved) {
    Document& document = workspace_.document;
    const QString name = QFileInfo(saved.path).fileName();
    note_recent_file(saved.path);
    if (document.source().picture != saved.source.picture) {
        // Another picture has been opened meanwhile.
    } else if (!saved.new_source) {
        target_ = saved.path;
        document.set_saved_steps(saved.steps);
    } else if (document.steps() == saved.steps) {
        document.open({saved.new_source, saved.source.path, saved.source.name});
    } else {
        // The newer steps belong to the old pixels, which no file holds any more.
        document.open({saved.source.picture, {}, saved.source.name}, document.steps());
        document.set_saved_steps(std::nullopt);
        target_ = saved.path;
    }
    workspace_.notices.tell(tr("Saved %1").arg(name));
}

void Saver::write_recipe(const QString& path) {
    const auto work = [this, path, source = workspace_.document.source(),
                       steps = workspace_.document.steps()](const std::stop_token&) {
        const bool has_file = !source.path.isEmpty();
        save_recipe(path, {source.path, has_file ? file_sha256(source.path) : QString(), steps});
        return [=, this] {
            note_recent_file(path);
            if (has_file && workspace_.document.source().picture == source.picture)
                workspace_.document.set_saved_steps(steps);
            const QString message = has_file
                                        ? tr("Saved %1")
                                        : tr("Saved the steps in %1. The picture came from no file, and is not saved.");
            workspace_.notices.tell(message.arg(QFileInfo(path).fileName()));
        };
    };
    workspace_.jobs.run(
        {tr("Saving %1…").arg(QFileInfo(path).fileName()), tr("The recipe was not saved."), true, work});
}

}  // namespace warpshop
