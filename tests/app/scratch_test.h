#pragma once

#include <gtest/gtest.h>

#include <QDir>
#include <QTemporaryDir>

#include "app/files/atomic_file.h"
#include "app/files/load.h"
#include "app/files/save.h"
#include "gpu/core/error.h"

namespace warpshop {

inline testing::AssertionResult mentions(const QString& text, const QStringList& words) {
    for (const QString& word : words) {
        if (!text.contains(word)) {
            return testing::AssertionFailure() << "no '" << word.toStdString() << "' in: " << text.toStdString();
        }
    }
    return testing::AssertionSuccess();
}

/// The message of the exception that `work` throws.
template <class Exception = UsageError, class Work>
QString refusal(const Work& work) {
    try {
        work();
    } catch (const Exception& error) {
        return QString::fromUtf8(error.what());
    }
    return "(nothing was refused)";
}

/// Gives a test an empty folder. Names are relative to it.
class ScratchTest : public testing::Test {
protected:
    QString path(const QString& name = {}) const {
        return QDir::cleanPath(name.startsWith('/') ? name : QDir(folder_.path()).canonicalPath() + '/' + name);
    }
    QStringList files(const QString& name = {}) const {
        return QDir(path(name)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
    }
    /// Gives its path.
    QString write(const QString& name, const QByteArray& bytes) const {
        write_atomically(new_path(name), bytes);
        return path(name);
    }
    QByteArray read(const QString& name) const {
        QFile file(name.startsWith(":/") ? name : path(name));
        EXPECT_TRUE(file.open(QIODevice::ReadOnly)) << name.toStdString();
        return file.readAll();
    }
    Image write_noise(const QString& name, const ImageInfo& info = {37, 23}, uint32_t seed = 1) const {
        Image image = make_noise(info, seed);
        save_picture(new_path(name), image.view());
        return image;
    }
    Image picture(const QString& name) const { return load_picture(path(name)).image; }

private:
    QString new_path(const QString& name) const {
        QDir().mkpath(QFileInfo(path(name)).path());
        return path(name);
    }

    QTemporaryDir folder_;
};

}  // namespace warpshop
