#pragma once

#include <QCoreApplication>
#include <QProcess>

#include "tests/app/scratch_test.h"

namespace warpshop {

struct Outcome {
    /// As a shell gives it: 128 and the signal's number if one ended the program.
    int status = 0;
    QString out;
    QString err;
};

/// Runs the real warpshop-cli in the scratch folder.
class CliTest : public ScratchTest {
protected:
    /// The script finds the program on its PATH, and the arguments in `$@`.
    Outcome shell(const QString& script, const QStringList& arguments = {}) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        environment.remove("DISPLAY");
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(path());
        process.setStandardInputFile(QProcess::nullDevice());
        process.start("bash", QStringList{"-c", script + "\nexit $?", "bash"} + arguments);
        EXPECT_TRUE(process.waitForFinished(120'000)) << script.toStdString();
        return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
    }
    Outcome run(const QStringList& arguments) const { return shell(R"(warpshop-cli "$@")", arguments); }
};

inline testing::AssertionResult ends(const Outcome& outcome, int status, const QStringList& words_on_stderr = {}) {
    if (outcome.status == status) return mentions(outcome.err, words_on_stderr);
    return testing::AssertionFailure() << "exit status " << outcome.status << ": " << outcome.err.toStdString();
}

}  // namespace warpshop
