#include "ui/workspace/placing.h"

#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QStandardPaths>

#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/files/pixel_hash.h"
#include "app/files/qt_image.h"
#include "app/recipe/assets.h"
#include "gpu/core/error.h"
#include "gpu/filters/overlay/stamp.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

/// A step can only name a file. It stays, for the recipes that name it.
QString file_for_pasted(const QImage& pixels) {
    const Picture picture = from_qimage(pixels);
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warpshop/pasted");
    QString path = folder.filePath("pasted-" + pixel_hash(picture.image.view()).left(16) + ".png");
    folder.mkpath(".");
    if (!QFileInfo::exists(path)) save_picture(path, picture.image.view(), picture.metadata);
    return path;
}

/// In its own pixels, unless it would then cover over half of a side.
double first_width(const Step& step, const ImageInfo& under) {
    const ImageInfo& own = step.get<Asset>("file").as<filters::overlay::Stamp>()->info();
    const double scale = std::min({1.0, 0.5 * under.width / own.width, 0.5 * under.height / own.height});
    return std::max(scale * own.width / under.width, 0.001);
}

}  // namespace

void ask_to_place(QWidget* parent, const std::function<void()>& place, const std::function<void()>& open) {
    auto* box =
        new QMessageBox(QMessageBox::Question, QObject::tr("Place or Open"),
                        QObject::tr("Place this picture on the open one, or open it?"), QMessageBox::Cancel, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* placing = box->addButton(QObject::tr("&Place"), QMessageBox::AcceptRole);
    const QPushButton* opening = box->addButton(QObject::tr("&Open"), QMessageBox::AcceptRole);
    box->setDefaultButton(placing);
    QObject::connect(box, &QMessageBox::buttonClicked, parent, [=](const QAbstractButton* button) {
        // Once the box has gone, so that a next one gets the keyboard.
        if (button == placing || button == opening)
            QMetaObject::invokeMethod(parent, button == placing ? place : open, Qt::QueuedConnection);
    });
    box->open();
}

void place_picture(const Workspace& workspace, const QString& path, const QImage& pixels,
                   const std::function<void()>& then) {
    const Document::Source source = workspace.document.source();
    const QFileInfo folder(QFileInfo(source.path).path());
    const bool has_sidecar = !source.path.isEmpty() && workspace.settings.sidecars && folder.isWritable();
    const auto work = [=](const std::stop_token&) {
        Step step(find_filter("overlay"));
        step.set("file", (path.isEmpty() ? file_for_pasted(pixels) : path).toStdString());
        // As its sidecar will name it.
        if (has_sidecar) step = with_overlays_in(folder.filePath(), {{step}}).steps.front();
        return [=]() mutable {
            Document& document = workspace.document;
            if (!document.shows(source)) return;
            if (const auto under = document.input_info(document.step_count()))
                step.set("width", first_width(step, *under));
            document.add_step(step);
            then();
        };
    };
    workspace.jobs.run({QObject::tr("Placing the picture…"), QObject::tr("The picture was not placed."), false, work});
}

}  // namespace warpshop
