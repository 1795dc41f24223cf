#pragma once

#include <QWidget>

#include "app/kernels/kernel_file.h"

class QComboBox;
class QGridLayout;
class QLabel;
class QPushButton;

namespace warpshop {

class CodeEdit;
class FindBar;
class KernelLibrary;

/// Edits one file of the library, and shows what its compiler, and whoever else, has to say of it.
class CodePanel : public QWidget {
    Q_OBJECT

public:
    CodePanel(KernelLibrary& library, QWidget* parent);

    /// Empty while no file is open.
    const QString& path() const { return path_; }
    bool is_modified() const;
    /// Asks first about unsaved changes.
    void open(const QString& path);
    /// Goes on at once if there are no unsaved changes; else asks whether to save them, and goes on unless cancelled.
    void confirm_leaving(const std::function<void()>& then);
    /// Under the code. It also marks the lines.
    void report(const QString& text, bool is_problem, const std::vector<int>& lines = {});
    QPushButton* add_button(const QString& text, const QString& tip);
    QSize sizeHint() const override;

signals:
    /// The user has saved the file here, and it is being compiled.
    void saved();
    void path_changed();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void list_files();
    void read_file(const QString& path);
    void save(const std::function<void()>& then = {});
    void follow_compiler(const QString& path, bool is_in_use);
    /// Ctrl+S and Ctrl+F, which the window has too. Gives whether the event was one of them.
    bool take_own_key(QEvent* event);

    KernelLibrary& library_;
    QString path_;
    /// What the file held when it was last read or written here.
    QString saved_text_;
    QComboBox* files_;
    QPushButton* save_button_;
    CodeEdit* editor_;
    FindBar* find_bar_;
    QLabel* message_;
    QGridLayout* buttons_;
};

}  // namespace warpshop
