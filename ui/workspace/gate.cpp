#include "ui/workspace/gate.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

#include "app/autosave/sidecar_keeper.h"
#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "gpu/core/error.h"
#include "gpu/filters/placeholder.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/tool.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {

Gate::Gate(const Workspace& workspace, SidecarKeeper& keeper)
    : QObject(&workspace.window), workspace_(workspace), keeper_(keeper) {
    connect(&workspace.document, &Document::source_changed, this, [this] {
        doubted_.reset();
        compared_.reset();
    });
    connect(
        &keeper, &SidecarKeeper::held_up, this, [this] { notice_changed_files(); }, Qt::QueuedConnection);
}

void Gate::pass(const Then& then) {
    settle([this, then] { doubted_ ? ask(then) : then(); });
}

void Gate::pass_with_others(const Then& then) {
    if (!workspace_.jobs.is_writing()) return pass(then);
    workspace_.jobs.run({tr("Waiting for the files…"), {}, false, [this, then](const std::stop_token&) {
                             return [this, then] { pass_with_others(then); };
                         }});
}

void Gate::settle(const Then& then) {
    finish_tool();
    notice_changed_files(then);
}

void Gate::finish_tool() {
    Canvas& canvas = workspace_.canvas;
    if (canvas.tool() != nullptr) canvas.tool()->commit();
    if (canvas.scene().stack != workspace_.document.stack()) canvas.set_tool(nullptr);
}

void Gate::notice_changed_files(const Then& then) {
    Document& document = workspace_.document;
    keeper_.flush();
    // A save of its own changes a file before the document hears of it.
    if (!workspace_.jobs.is_writing()) {
        const FileVersion there = FileVersion::at(document.source().path);
        if (document.source_file_has_changed() && there.exists() && there != compared_) return compare_source(then);
        if (const QStringList news = document.notice_changed_files(); !news.isEmpty()) workspace_.notices.warn(news);
    }
    if (then) then();
}

void Gate::compare_source(const Then& then) {
    const Document::Source& source = workspace_.document.source();
    const auto work = [this, then, source, limit = workspace_.document.max_pixels()](const std::stop_token& stop) {
        const FileVersion version = FileVersion::at(source.path);
        std::optional<Metadata> renewed;
        try {
            const Metadata& old = source.picture->metadata;
            const Metadata now = load_picture(source.path, {limit, stop, true}).metadata;
            if (now.origin.fingerprint.matches(old.origin.fingerprint) && now.profile == old.profile) renewed = now;
        } catch (const Cancelled&) {
            throw;
        } catch (const Error&) {
            renewed.reset();  // What cannot be read has changed.
        }
        return [=, this] {
            if (!workspace_.document.shows(source)) return;
            compared_ = version;
            if (renewed) workspace_.document.renew_metadata(*renewed);
            notice_changed_files(then);
        };
    };
    workspace_.jobs.run(
        {tr("Reading %1 again…").arg(source.name), tr("%1 was not read.").arg(source.name), false, work});
}

void Gate::doubt(const Edits& edits) {
    doubted_ = edits;
    ask({});
}

void Gate::ask(const Then& then) {
    const Edits edits = doubted_.value();
    auto* box =
        new QMessageBox(QMessageBox::Question, tr("Edits in Doubt"), {}, QMessageBox::NoButton, &workspace_.window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(edits.doubt + "\n\n" + tr("It is shown without them. Nothing is saved or exported until you decide."));
    const QPushButton* apply =
        edits.is_damaged ? nullptr : box->addButton(tr("&Apply the Edits"), QMessageBox::AcceptRole);
    const QPushButton* drop = box->addButton(tr("Go &Without Them"), QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(tr("Decide &Later"), QMessageBox::RejectRole));
    connect(box, &QMessageBox::buttonClicked, this,
            [=, this, source = workspace_.document.source()](const QAbstractButton* button) {
                if ((button != apply && button != drop) || !workspace_.document.shows(source) || !doubted_) return;
                doubted_.reset();
                workspace_.attempt([&] {
                    if (button == apply) apply_doubted(edits);
                    replace_sidecar(edits);
                });
                emit decided(source.path);
                // Once the box has gone, so that the next dialog gets the keyboard.
                if (then)
                    QMetaObject::invokeMethod(
                        this, [this, then] { pass(then); }, Qt::QueuedConnection);
            });
    box->open();
}

void Gate::apply_doubted(const Edits& edits) {
    Document& document = workspace_.document;
    Stack stack = document.stack();
    // The user may have gone on editing meanwhile.
    for (Step step : in_effect(rebound(edits.stack())).steps) {
        if (!std::exchange(step.enabled, false)) continue;
        const auto place = std::ranges::find_if(
            stack.steps, [&](const Step& other) { return with_variant(other, "auto") == with_variant(step, "auto"); });
        if (place != stack.steps.end()) place->enabled = true;
    }
    document.edit(std::move(stack), 0, tr("Apply the edits"));
}

/// The old one may belong to a picture that has been renamed, which finds it again by its fingerprint.
void Gate::replace_sidecar(const Edits& edits) {
    if (edits.sidecar.path.isEmpty()) return;
    if (QFileInfo::exists(edits.sidecar.path))
        workspace_.notices.tell(
            tr("The old edits are kept in %1.").arg(QFileInfo(set_aside(edits.sidecar)).fileName()));
    keeper_.keep(new_sidecar(edits.sidecar.picture));
}

}  // namespace warpshop
