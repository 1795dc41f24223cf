#include "ui/workspace/saver.h"

#include <QDir>
#include <QMessageBox>
#include <QPushButton>

#include "app/autosave/sidecar_keeper.h"
#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/files/delivery.h"
#include "app/files/result_checks.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_options_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/gate.h"
#include "ui/workspace/result.h"

namespace warpshop {

Saver::Saver(const Workspace& workspace, SidecarKeeper& keeper, Gate& gate)
    : QObject(&workspace.window), workspace_(workspace), keeper_(keeper), gate_(gate) {}

void Saver::save(const Then& then) {
    gate_.pass([this, then] { save_again(then); });
}

void Saver::save_as(const Then& then) {
    gate_.pass([this, then] { ask_path(then); });
}

void Saver::confirm_discard(const Then& then, const Then& if_cancelled) {
    gate_.settle([=, this] { workspace_.document.is_modified() ? ask_to_discard(then, if_cancelled) : then(); });
}

void Saver::save_again(const Then& then) {
    const Document& document = workspace_.document;
    const Document::WrittenFile target = document.last_picture();
    if (target.path.isEmpty()) return ask_path(then);
    const auto result = result_or_complain();
    if (!result) return;
    try {
        check_can_save(target.path, *result);
        const Metadata metadata = metadata_after(*document.source().picture, document.steps());
        if (target.has_changed() && QFileInfo::exists(target.path)) return ask_options(target.path, then);
        if (save_losses(target.path, *result, metadata, last_options_) != accepted_losses_)
            return ask_options(target.path, then);
        write(target, last_options_, then);
    } catch (const Error& error) {
        show_error(&workspace_.window, tr("The picture was not saved."), error.what());
    }
}

void Saver::ask_path(const Then& then) {
    if (!result_or_complain()) return;
    ask_file_to_save(&workspace_.window, tr("Save As"), proposed_path(), save_name_filters(),
                     [this, then](const QString& path) { ask_options(path, then); });
}

void Saver::save_recipe_as() {
    gate_.finish_tool();
    ask_file_to_save(&workspace_.window, tr("Save Recipe"), beside_source(".json"), {tr("Recipes (*.json)")},
                     [this](const QString& typed) {
                         // A picture's name, picked by mistake, must not be written over.
                         const QString path = typed.endsWith(".json", Qt::CaseInsensitive) ? typed : typed + ".json";
                         ask_before_replacing(&workspace_.window, path, [this, path] { write_recipe(path); });
                     });
}

void Saver::ask_to_discard(const Then& then, const Then& if_cancelled) {
    auto* box = new QMessageBox(QMessageBox::Question, tr("Unsaved Changes"), {},
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &workspace_.window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(tr("Save the changes to %1?").arg(workspace_.document.source().name));
    box->button(QMessageBox::Discard)->setText(tr("&Discard"));
    box->setDefaultButton(QMessageBox::Save);
    connect(box, &QDialog::finished, this, [this, then, if_cancelled](int answer) {
        if (answer == QMessageBox::Cancel && if_cancelled) if_cancelled();
        if (answer == QMessageBox::Discard) then();
        // Asked again, in case more was edited while the file was being written.
        if (answer == QMessageBox::Save) save([this, then] { confirm_discard(then); });
    });
    box->open();
}

QString Saver::proposed_path() const {
    if (const QString& last = workspace_.document.last_picture().path; !last.isEmpty()) return last;
    const QString& source = workspace_.document.source().path;
    if (source.isEmpty()) return beside_source(".png");
    return beside_source("-edited." +
                         (can_save_as(source) ? QFileInfo(source).suffix() : extension_in_place_of(source)));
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
        const ImageInfo& source = document.source().picture->image.info();
        check_steps(document.stack(), source);
        return output_info(document.steps(), source, document.max_pixels());
    } catch (const UsageError& error) {
        show_error(&workspace_.window, tr("There is no result to save."), error.what());
        return std::nullopt;
    }
}

void Saver::ask_options(const QString& path, const Then& then) {
    const auto result = result_or_complain();
    if (!result) return;
    const Document& document = workspace_.document;
    const Document::Source& source = document.source();
    const Document::WrittenFile there{path, FileVersion::at(path)};
    const bool is_last = is_same_file(path, document.last_picture().path);
    const bool is_source = is_same_file(path, source.path);
    const bool has_changed =
        is_source ? document.source_file_has_changed() : is_last && document.last_picture().has_changed();
    const Replacing replacing{.a_file = there.version.exists() && (!is_last || has_changed),
                              .changed_by_another_program = there.version.exists() && has_changed,
                              .the_source = is_source};
    try {
        check_can_save(path, *result);
        auto* dialog = new SaveOptionsDialog(path, *result, metadata_after(*source.picture, document.steps()),
                                             workspace_.settings.save, replacing, &workspace_.window);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QDialog::accepted, this, [this, dialog, there, then, source] {
            if (!workspace_.document.shows(source)) return;
            workspace_.settings.save = dialog->options_to_remember();
            workspace_.settings.store();
            write(there, dialog->options(), then);
        });
        dialog->open();
    } catch (const Error& error) {
        show_error(&workspace_.window, tr("The picture was not saved."), error.what());
    }
}

void Saver::write(const Document::WrittenFile& file, const SaveOptions& options, const Then& then) {
    const Document& document = workspace_.document;
    // An earlier save that is still under way will replace the file first.
    const auto replaced = workspace_.jobs.is_writing() ? std::nullopt : std::optional(file.version);
    const Picture& source = *document.source().picture;
    const Stack stack =
        stack_for_file(document.stack(), source.image.info(), source.metadata.origin, file.path, options);
    const auto work = [this, then, options, replaced, saved = Saved{file, document.source(), document.stack()},
                       is_in_srgb = stack.ends_in_srgb,
                       result = request_result(source_image(document), stack, workspace_.worker)](
                          const std::stop_token& stop) mutable {
        const Image pixels = result(stop);
        const QString& path = saved.file.path;
        Metadata metadata = metadata_after(*saved.source.picture, saved.stack.steps);
        metadata.is_in_srgb = is_in_srgb;
        check_range(*saved.source.picture, saved.stack, pixels.view(), saved_depth(path, pixels.info(), options));
        saved.file.version = save_picture(path, pixels.view(), metadata, options, stop, replaced);
        if (is_same_file(path, saved.source.path)) {
            saved.new_source =
                std::make_shared<Picture>(load_picture(path, {.max_pixels = any_pixels, .hashes = true}));
        }
        const ImageInfo shown = output_info(saved.stack.steps, saved.source.picture->image.info());
        return [this, then, saved, options, losses = save_losses(path, shown, metadata, options)] {
            last_options_ = options;
            accepted_losses_ = losses;
            record(saved);
            if (then) then();
        };
    };
    workspace_.jobs.run(
        {tr("Saving %1…").arg(QFileInfo(file.path).fileName()), tr("The picture was not saved."), true, work});
}

void Saver::record(const Saved& saved) {
    Document& document = workspace_.document;
    note_recent_file(saved.file.path);
    if (!document.shows(saved.source)) {
        // Another picture has been opened meanwhile.
    } else if (!saved.new_source) {
        document.set_last_picture(saved.file);
        document.set_saved_stack(saved.stack, saved.file);
    } else if (document.stack() == saved.stack) {
        const std::optional<Sidecar> sidecar = keeper_.give_up_edits();
        document.open({saved.new_source, saved.source.path, saved.source.name},
                      starting_stack(workspace_.settings.layout));
        if (sidecar) keeper_.keep(*sidecar);
    } else {
        keeper_.give_up_edits();
        // The newer steps belong to the old pixels, which no file holds any more.
        document.open({saved.source.picture, {}, saved.source.name}, document.stack());
        document.set_saved_stack(std::nullopt);
        document.set_last_picture(saved.file);
    }
    workspace_.notices.tell(tr("Saved %1").arg(QFileInfo(saved.file.path).fileName()));
}

void Saver::write_recipe(const QString& path) {
    const Document& document = workspace_.document;
    const auto work = [this, path, source = document.source(), stack = document.stack()](const std::stop_token&) {
        const bool has_file = !source.path.isEmpty();
        save_recipe(path, {source.path, has_file ? source.picture->metadata.origin.fingerprint : Fingerprint(), stack});
        return [=, this, file = Document::WrittenFile{path, FileVersion::at(path)}] {
            note_recent_file(path);
            const QString name = QFileInfo(path).fileName();
            const bool is_open = workspace_.document.shows(source);
            if (!has_file) {
                workspace_.notices.tell(
                    tr("Saved the steps in %1. The picture came from no file, and is not saved.").arg(name));
            } else if (is_open && workspace_.document.source_file_has_changed()) {
                workspace_.notices.warn({tr("Saved the steps in %1, but %2 has changed or gone since it was opened. "
                                            "Save the picture too, to keep what you see.")
                                             .arg(name, source.name)});
            } else {
                if (is_open) workspace_.document.set_saved_stack(stack, file);
                workspace_.notices.tell(tr("Saved %1").arg(name));
            }
        };
    };
    workspace_.jobs.run(
        {tr("Saving %1…").arg(QFileInfo(path).fileName()), tr("The recipe was not saved."), true, work});
}

}  // namespace warpshop
