#pragma once

#include <QLineEdit>

class QsciScintilla;

namespace warpshop {

/// Searches an editor as one types. Enter goes on, Shift+Enter back, and Esc hides it.
class FindBar : public QLineEdit {
    Q_OBJECT

public:
    explicit FindBar(QsciScintilla& editor);

    /// With the editor's selection, if there is one.
    void begin();

protected:
    bool event(QEvent* event) override;

private:
    enum class Way { here, onwards, back };

    void search(Way way);

    QsciScintilla& editor_;
};

}  // namespace warpshop
