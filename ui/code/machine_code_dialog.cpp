#include "ui/code/machine_code_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFileInfo>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTime>

#include "app/document/job_queue.h"
#include "app/kernels/nvidia_tools.h"

namespace warpshop {
namespace {

QString text_or_cause(const std::function<QString()>& make) {
    try {
        return make();
    } catch (const Error& error) {
        return QObject::tr("It cannot be shown: %1.").arg(error.what());
    }
}

}  // namespace

void show_machine_code(QWidget* parent, const UserCodePointer& code, const Step& step, int architecture) {
    architecture = std::max(architecture, oldest_architecture);
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("%1 for sm_%2, as it was at %3")
                               .arg(QFileInfo(code->file().path).fileName(), QString::number(architecture),
                                    QTime::currentTime().toString()));
    auto* jobs = new JobQueue(dialog);
    auto* tabs = new QTabWidget;
    (new QVBoxLayout(dialog))->addWidget(tabs);
    for (const bool is_ptx : {true, false}) {
        auto* view = new QPlainTextEdit(QObject::tr("Compiling…"));
        view->setAccessibleName(is_ptx ? "PTX" : "SASS");
        view->setReadOnly(true);
        view->setLineWrapMode(QPlainTextEdit::NoWrap);
        view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        tabs->addTab(view, view->accessibleName());
        const auto work = [=](const std::stop_token& stop) {
            const QString text = text_or_cause([&] {
                const UserCode::Build build = code->build_for(step, architecture);
                return is_ptx ? build.ptx : disassemble(build.program->code, stop);
            });
            return [view, text] { view->setPlainText(text); };
        };
        jobs->run({{}, {}, false, work});
    }
    dialog->resize(960, 620);
    dialog->show();
}

}  // namespace warpshop
