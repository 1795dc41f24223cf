#include "ui/shoot/shot_jobs.h"

#include <QDir>
#include <QUndoStack>
#include <map>

#include "app/batch/name_template.h"
#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/files/xmp_sidecars.h"
#include "app/shoot/mover.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/shot_filter.h"
#include "ui/filmstrip/strip_model.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/opener.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

/// From a shot and its place among the selected ones, counted from 1, to what is left to do on the UI thread.
using ShotWork = std::function<JobQueue::Finish(const ShotFiles&, qsizetype)>;

/// One that fails does not stop the others. `then` is told how many were done.
void for_each_shot(const Workspace& workspace, const QList<ShotFiles>& shots, const QString& activity,
                   const ShotWork& work, const std::function<void(qsizetype)>& then = {}) {
    const auto all = [=](const std::stop_token& stop) {
        QList<JobQueue::Finish> finishes;
        QStringList problems;
        for (qsizetype index = 0; index < shots.size() && !stop.stop_requested(); ++index) {
            try {
                finishes += work(shots[index], index + 1);
            } catch (const std::exception& error) {
                problems += QString::fromUtf8(error.what());
            }
        }
        return [=] {
            for (const JobQueue::Finish& finish : finishes) finish();
            if (then) then(finishes.size());
            if (problems.isEmpty()) return;
            show_error(&workspace.window,
                       QObject::tr("%1 of %2 pictures could not be changed.").arg(problems.size()).arg(shots.size()),
                       problems.mid(0, 5).join('\n'));
        };
    };
    workspace.jobs.run({activity, QObject::tr("The pictures were not changed."), true, all});
}

/// `place` gives a shot's new files, or none where it has left the shoot. The open picture is closed meanwhile.
void relocate(const ShotJobs& jobs, const QList<ShotFiles>& shots, const QString& activity, const QString& outcome,
              const std::function<ShotFiles(ShotMover&, const ShotFiles&, qsizetype)>& place) {
    jobs.saver.confirm_discard([=] {
        const auto open = std::make_shared<QString>(jobs.workspace.document.source().path);
        const bool was_browsing = jobs.strip.is_browsing();
        jobs.strip.browse();
        const auto work = [=, mover = std::make_shared<ShotMover>()](const ShotFiles& shot, qsizetype number) {
            return [=, files = place(*mover, shot, number)] {
                if (shot.contains(*open)) *open = files.value(0);
                jobs.strip.shots().replace(shot.first(), files);
            };
        };
        for_each_shot(jobs.workspace, shots, activity, work, [=](qsizetype done) {
            jobs.workspace.notices.tell(outcome.arg(done));
            const QString next = open->isEmpty() ? path_at(jobs.strip.currentIndex()) : *open;
            if (!was_browsing && !next.isEmpty()) jobs.opener.open(next);
        });
    });
}

/// An entry of the history that is in use.
class RatingCommand : public QUndoCommand {
public:
    RatingCommand(const Workspace& workspace, StripModel& model, QList<ShotFiles> shots,
                  std::function<void(Rating&, const Rating&)> change)
        : QUndoCommand(QObject::tr("Rate")),
          workspace_(workspace),
          model_(model),
          shots_(std::move(shots)),
          change_(std::move(change)) {}

    void redo() override {
        set_each([change = change_, before = before_](qsizetype number, Rating rating) {
            (*before)[number] = rating;
            change(rating, before->begin()->second);
            return rating;
        });
    }

    void undo() override {
        set_each([before = before_](qsizetype number, const Rating& now) {
            return before->contains(number) ? before->at(number) : now;
        });
        workspace_.notices.tell(QObject::tr("Took back the rating of %1")
                                    .arg(shots_.size() == 1 ? QFileInfo(shots_[0][0]).fileName()
                                                            : QObject::tr("%1 pictures").arg(shots_.size())));
    }

private:
    void set_each(const std::function<Rating(qsizetype, const Rating&)>& next) const {
        const auto work = [next, &model = model_](const ShotFiles& shot, qsizetype number) {
            const Rating was = rating_of(shot);
            if (const Rating rating = next(number, was); rating != was) write_rating(shot, was, rating);
            return [&model, shot, stored = rating_of(shot)] { model.set_rating(shot.first(), stored); };
        };
        for_each_shot(workspace_, shots_, QObject::tr("Rating…"), work);
    }

    Workspace workspace_;
    StripModel& model_;
    QList<ShotFiles> shots_;
    std::function<void(Rating&, const Rating&)> change_;
    /// By the shots' numbers. Only the jobs' thread uses it.
    std::shared_ptr<std::map<qsizetype, Rating>> before_ = std::make_shared<std::map<qsizetype, Rating>>();
};

QList<ShotFiles> require_shots(const Filmstrip& strip) {
    QList<ShotFiles> shots = strip.selected_shots();
    if (shots.isEmpty()) throw UsageError(QObject::tr("No picture of a folder is selected.").toStdString());
    return shots;
}

}  // namespace

void ShotJobs::rate(const std::function<void(Rating&, const Rating&)>& change) const {
    // While one picture is seen, a key must not change others that are still selected from a paste.
    const QString& open = workspace.document.source().path;
    const QList<ShotFiles> shots = open.isEmpty() ? require_shots(strip) : QList<ShotFiles>{shot_of(open)};
    workspace.document.history()->push(new RatingCommand(workspace, strip.shots(), shots, change));
}

void ShotJobs::rename() const {
    const QList<ShotFiles> shots = require_shots(strip);
    const QString proposal = shots.size() == 1 ? stem_of(QFileInfo(shots[0][0]).fileName()) : "{date}-{number}";
    ask_name(&workspace.window, QObject::tr("Rename"),
             QObject::tr("The new name, in which {name}, {date} and {number} are filled in:"), proposal,
             [jobs = *this, shots](const QString& text) {
                 jobs.workspace.attempt([&] {
                     relocate(jobs, shots, QObject::tr("Renaming…"), QObject::tr("Renamed: %1"),
                              [names = NameTemplate(text, shots.size())](ShotMover& mover, const ShotFiles& shot,
                                                                         qsizetype number) {
                                  return mover.move(shot,
                                                    QFileInfo(shot[0]).dir().filePath(names.name_for(shot[0], number)));
                              });
                 });
             });
}

void ShotJobs::move() const {
    ask_folder(&workspace.window, QObject::tr("Move to Folder"),
               [jobs = *this, shots = require_shots(strip)](const QString& folder) {
                   relocate(jobs, shots, QObject::tr("Moving…"), QObject::tr("Moved: %1"),
                            [folder](ShotMover& mover, const ShotFiles& shot, qsizetype) {
                                const QFileInfo file(shot[0]);
                                if (file.dir() == QDir(folder)) return shot;
                                mover.move(shot, QDir(folder).filePath(stem_of(file.fileName())));
                                return ShotFiles();
                            });
               });
}

void ShotJobs::trash() const {
    const QList<ShotFiles> shots = require_shots(strip);
    QStringList names;
    for (const QString& path : shots[0]) names += QFileInfo(path).fileName();
    const QString what =
        shots.size() == 1 ? names.join(QObject::tr(" and ")) : QObject::tr("%1 pictures").arg(shots.size());
    ask_to_confirm(&workspace.window, QObject::tr("Send %1 to the trash, with all edits and ratings?").arg(what),
                   QObject::tr("Move to &Trash"), [jobs = *this, shots] {
                       relocate(jobs, shots, QObject::tr("Moving to the trash…"), QObject::tr("Moved to the trash: %1"),
                                [](ShotMover& mover, const ShotFiles& shot, qsizetype) {
                                    mover.trash(shot);
                                    return ShotFiles();
                                });
                   });
}

}  // namespace warpshop
