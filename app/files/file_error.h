#pragma once

#include <QCoreApplication>
#include <QString>
#include <new>

#include "gpu/core/error.h"

namespace warpshop {

/// Translates the notes and warnings about files.
struct FileText {
    Q_DECLARE_TR_FUNCTIONS(FileText)
};

/// Qt would take a name that starts with a colon for one of the program's resources.
inline QString disk_path(const QString& path) {
    return path.startsWith(u':') && !path.startsWith(u":/") ? "./" + path : path;
}

/// Runs `work`, whose errors give only a cause, and puts the file's name before it.
template <class Work>
auto naming_file(const char* verb, const QString& path, const Work& work) {
    const auto failure = [&](const char* cause) {
        return Error(std::string("cannot ") + verb + " '" + path.toStdString() + "': " + cause);
    };
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw failure(error.what());
    } catch (const std::bad_alloc&) {
        throw failure("not enough memory");
    }
}

}  // namespace warpshop
