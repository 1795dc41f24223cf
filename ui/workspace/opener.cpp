#include "ui/workspace/opener.h"

#include <QFileInfo>
#include <QMimeData>

#include "app/autosave/sidecar_keeper.h"
#include "app/document/job_queue.h"
#include "app/document/sample_picture.h"
#include "app/document/settings.h"
#include "app/files/folder.h"
#include "app/files/qt_image.h"
#include "app/recipe/recipe.h"
#include "app/render/render_worker.h"
#include "app/shoot/listing.h"
#include "gpu/core/error.h"
#include "gpu/filters/placeholder.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/gate.h"
#include "ui/workspace/placing.h"
#include "ui/workspace/result.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

constexpr int sample_width = 3000;

bool names_a_variant(const std::vector<Step>& steps) {
    return std::any_of(steps.begin(), steps.end(), [](const Step& step) { return step.variant != "auto"; });
}

}  // namespace

Opener::Opener(const Workspace& workspace, Saver& saver, SidecarKeeper& keeper)
    : QObject(&workspace.window), workspace_(workspace), saver_(saver), keeper_(keeper) {}

/// The header is read first, so that a file which cannot open raises no question about unsaved work.
void Opener::open(const QString& path) {
    const QFileInfo file(path);
    if (file.isDir()) return open(QStringList(path));
    const auto look = [this, path = file.absoluteFilePath(),
                       limit = workspace_.settings.max_pixels()](const std::stop_token&) -> JobQueue::Finish {
        if (!is_recipe_file(path)) {
            probe_picture(path, {.max_pixels = limit});
            return [=, this] { open_picture(path); };
        }
        const Recipe recipe = load_recipe(path, Unknown::keep_as_placeholder);
        if (!recipe.source.isEmpty()) probe_picture(recipe.source, {.max_pixels = limit});
        return [=, this] { open_recipe(path, recipe); };
    };
    workspace_.jobs.run(
        {tr("Opening %1…").arg(file.fileName()), tr("%1 was not opened.").arg(file.fileName()), false, look});
}

void Opener::open(const QStringList& paths) {
    if (paths.size() == 1 && !QFileInfo(paths[0]).isDir()) return open(paths[0]);
    const auto list = [this, paths](const std::stop_token&) {
        const QStringList pictures = pictures_among(paths);
        if (pictures.isEmpty()) throw Error(tr("There are no pictures in %1.").arg(paths.join(", ")).toStdString());
        return [this, pictures, first = shots_to_show(pictures).first().first()] {
            emit several_chosen(pictures);
            if (!is_browsing_) open(first);
        };
    };
    workspace_.jobs.run({tr("Looking for pictures…"), tr("Nothing was opened."), false, list});
}

void Opener::read_ahead(const QStringList& paths) {
    ahead_->expect(paths, paths.isEmpty() ? nullptr : workspace_.document.source().picture,
                   workspace_.settings.max_pixels());
}

void Opener::choose_folder() {
    ask_folder(&workspace_.window, tr("Open Folder"), [this](const QString& folder) { open(folder); });
}

void Opener::choose_file() {
    ask_files_to_open(&workspace_.window, tr("Open"), {tr("Pictures and recipes (%1 *.json)").arg(picture_patterns())},
                      [this](const QStringList& paths) { open(paths); });
}

void Opener::choose_recipe() {
    ask_file_to_open(&workspace_.window, tr("Open Recipe"), {tr("Recipes (*.json)")},
                     [this](const QString& path) { open(path); });
}

void Opener::choose_recipe_to_apply() {
    ask_file_to_open(&workspace_.window, tr("Apply Recipe"), {tr("Recipes (*.json)")}, [this](const QString& path) {
        const auto read = [this, path](const std::stop_token&) {
            return [this, path, stack = load_recipe(path, Unknown::keep_as_placeholder).stack] {
                apply_stack(path, stack);
            };
        };
        workspace_.jobs.run({tr("Reading the recipe…"), tr("The recipe was not applied."), false, read});
    });
}

void Opener::open_sample() {
    load(tr("the sample"), [](const std::stop_token&) {
        return Opened{.source = {std::make_shared<Picture>(from_qimage(paint_sample(sample_width))), {}, tr("Sample")}};
    });
}

bool Opener::can_open(const QMimeData* data) {
    return data != nullptr && (data->hasImage() || !local_files(*data).isEmpty());
}

void Opener::open(const QMimeData* data) {
    if (!can_open(data)) return workspace_.notices.tell(tr("There is no picture to paste."));
    const QStringList paths = local_files(*data);
    const QImage image = paths.isEmpty() ? data->imageData().value<QImage>() : QImage();
    const auto open_it = [this, paths, image] {
        if (!paths.isEmpty()) return open(paths);
        load(tr("the pasted picture"), [image](const std::stop_token&) {
            return Opened{.source = {std::make_shared<Picture>(from_qimage(image)), {}, tr("Pasted")}, .unsaved = true};
        });
    };
    const QString path = paths.value(0);
    const bool is_one_picture =
        paths.isEmpty() || (paths.size() == 1 && QFileInfo(path).isFile() && !is_recipe_file(path));
    if (!is_one_picture || !workspace_.document.is_open()) return open_it();
    ask_to_place(
        &workspace_.window, [this, path, image] { place_picture(workspace_, path, image, [this] { emit placed(); }); },
        open_it);
}

void Opener::choose_to_place() {
    ask_file_to_open(&workspace_.window, tr("Place a Picture"), {tr("Pictures (%1)").arg(picture_patterns())},
                     [this](const QString& path) { place_picture(workspace_, path, {}, [this] { emit placed(); }); });
}

void Opener::recover(const RecoveredWork& work) {
    Opened opened{.source = work.source, .stack = work.stack, .unsaved = true, .claim = work.claim};
    // A sidecar may hold later work than this, and is left alone.
    const QString& path = work.source.path;
    if (!path.isEmpty() && !QFileInfo::exists(sidecar_path(path))) opened.edits.sidecar = new_sidecar(path);
    opened.edits.sidecar.recipe.stack = work.stack;
    opened.edits.doubt = work.doubt;
    adopt(opened);
}

void Opener::adopt(Opened opened) {
    RenderWorker& worker = workspace_.worker;
    Stack stack = opened.stack.value_or(starting_stack(workspace_.settings.layout));
    if (worker.status().device.isEmpty() && names_a_variant(stack.steps)) {
        // Which variants can run is known once the device has started.
        connect(
            &worker, &RenderWorker::status_changed, this, [this, opened] { adopt(opened); }, Qt::SingleShotConnection);
        return;
    }
    // A file of the user's may have been saved while the picture was loading.
    stack = rebound(std::move(stack));
    opened.warnings += make_runnable(stack.steps, worker.status()) + opened.source.picture->all_notes();
    opened.warnings.removeAll({});
    opened.warnings.removeDuplicates();
    const bool is_in_doubt = !opened.edits.doubt.isEmpty();
    for (Step& step : stack.steps) step.enabled = step.enabled && (!is_in_doubt || step.filter->is_given);
    workspace_.document.open(opened.source, stack);
    if (opened.unsaved) workspace_.document.set_saved_stack(std::nullopt);
    if (!is_in_doubt && !opened.edits.sidecar.path.isEmpty()) keeper_.keep(opened.edits.sidecar);
    if (!opened.file.isEmpty()) note_recent_file(opened.file);
    workspace_.notices.warn(opened.warnings);
    if (opened.claim) emit recovered(opened.claim);
    if (is_in_doubt) saver_.gate().doubt(opened.edits);
}

void Opener::open_picture(const QString& file, const std::optional<Recipe>& recipe) {
    const auto show = [this](const Image& preview) {
        constexpr int longest = 2048;
        emit preview_found(
            to_qimage(preview.view(), {}).scaled(longest, longest, Qt::KeepAspectRatio, Qt::SmoothTransformation));
    };
    load(QFileInfo(file).fileName(),
         [file, recipe, show, ahead = ahead_, settings = workspace_.settings](const std::stop_token& stop) {
             const QString path = recipe ? recipe->source : file;
             const auto picture = ahead->load(path, {settings.max_pixels(), stop, true, show});
             Opened opened{.source = {picture, path, QFileInfo(path).fileName()}, .file = file};
             const Fingerprint& fingerprint = picture->metadata.origin.fingerprint;
             if (settings.sidecars && (!recipe || is_same_file(file, sidecar_path(path)))) {
                 opened.edits = EditFinder().find(path, fingerprint, {settings.max_pixels(), stop});
                 if (opened.edits.sidecar.version.exists() && !opened.edits.is_damaged)
                     opened.stack = opened.edits.stack();
             } else if (recipe) {
                 opened.stack = opened.edits.sidecar.recipe.stack = recipe->stack;
                 opened.edits.doubt = changed_source_warning(*recipe, fingerprint);
             } else {
                 opened.edits.sidecar = new_sidecar(path);
             }
             return opened;
         });
}

void Opener::open_recipe(const QString& file, const Recipe& recipe) {
    if (!recipe.source.isEmpty()) return open_picture(file, recipe);
    if (workspace_.document.is_open()) return apply_stack(file, recipe.stack);
    ask_file_to_open(&workspace_.window, tr("Choose a Picture for the Recipe"),
                     {tr("Pictures (%1)").arg(picture_patterns())}, [this, stack = recipe.stack](const QString& path) {
                         open_picture(path, Recipe{.source = path, .stack = stack});
                     });
}

void Opener::apply_stack(const QString& file, Stack stack) {
    if (!workspace_.document.is_open()) return;
    workspace_.notices.warn(make_runnable(stack.steps, workspace_.worker.status()));
    workspace_.document.edit(std::move(stack), 0, tr("Apply %1").arg(QFileInfo(file).fileName()));
}

void Opener::load(const QString& name, const std::function<Opened(const std::stop_token&)>& make) {
    saver_.confirm_discard(
        [this, name, make] {
            const auto work = [this, make, given_up = workspace_.document.stack()](const std::stop_token& stop) {
                return [this, given_up, opened = make(stop)] {
                    if (workspace_.document.stack() == given_up) return adopt(opened);
                    // Edits made while the file was loading have not been asked about.
                    saver_.confirm_discard([this, opened] { adopt(opened); });
                };
            };
            workspace_.jobs.run({tr("Opening %1…").arg(name), tr("Could not open %1.").arg(name), false, work});
        },
        [this] { emit declined(); });
}

}  // namespace warpshop
