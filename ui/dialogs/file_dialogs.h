#pragma once

#include <QStringList>
#include <functional>

class QMimeData;
class QWidget;

namespace warpshop {

// These return at once, and call back only if the user agrees.

using PathCallback = std::function<void(const QString& path)>;

/// Starts in the folder of the newest recent file.
void ask_file_to_open(QWidget* parent, const QString& title, const QStringList& filters, const PathCallback& then);
void ask_files_to_open(QWidget* parent, const QString& title, const QStringList& filters,
                       const std::function<void(const QStringList& paths)>& then);
void ask_folder(QWidget* parent, const QString& title, const PathCallback& then);
/// A name with no extension gets the chosen filter's. It is for the caller to ask before replacing a file.
void ask_file_to_save(QWidget* parent, const QString& title, const QString& proposal, const QStringList& filters,
                      const PathCallback& then);
/// `button` names what is about to happen; the default is to cancel.
void ask_to_confirm(QWidget* parent, const QString& question, const QString& button, const std::function<void()>& then);

/// For a line of text that is not empty.
void ask_name(QWidget* parent, const QString& title, const QString& question, const QString& proposal,
              const PathCallback& then);

/// Goes on at once if there is no such file.
void ask_before_replacing(QWidget* parent, const QString& path, const std::function<void()>& then);

/// Of a drop or the clipboard.
QStringList local_files(const QMimeData& data);
/// `*.png *.jpg` and so on, for all that can be opened.
QString picture_patterns();
/// Where the user last opened or saved a file, or else their pictures.
QString recent_folder();

}  // namespace warpshop
