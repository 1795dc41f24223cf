#pragma once

#include "ui/tools/mark_frame.h"
#include "ui/tools/source_tool.h"

namespace warpshop {

class ValueEditor;

/// Moves, sizes and turns any overlay, text or drawing. On the bare picture it begins a new one of its own filter.
class MarkTool : public SourceTool {
    Q_OBJECT

public:
    /// `options` are the parameters and settings for the tool bar.
    MarkTool(Document& document, const char* filter, std::vector<std::string> options, QString hint, QObject* parent);

    QString hint() const override { return hint_; }
    QWidget* make_options() override;
    void reset(QSize /*picture*/) override { end_drag(); }
    void press(const Touch& touch) override;
    void drag(const Touch& touch) override;
    void release(const Touch& touch) override;
    void double_click(const Touch& touch) override;
    bool takes_key(int key) const override;
    void press_key(int key, const Touch& touch) override;
    Qt::CursorShape cursor(const Touch& touch) const override;
    void draw(QPainter& painter, const QTransform& to_canvas) const override;

    /// For the tool whose first option is the text.
    void begin_typing() const;

signals:
    /// The selected step is a text that is new, or has been double-clicked.
    void typing_wanted();

private:
    struct Grab {
        int index;
        MarkFrame frame;
        /// -1 moves the whole.
        qsizetype handle;
        QPointF start;
        /// It is not in the stack yet.
        bool is_new = false;
        bool is_second_click = false;
    };

    std::optional<MarkFrame> frame_at(int index) const;
    std::optional<Grab> grab_at(const Touch& touch) const;
    const Step* own_selected_step() const;
    void store(const Step& step);
    void end_drag();
    void set_option(const std::string& id, const Value& value);
    void show_options();

    /// The next new one looks like this.
    Step pattern_;
    std::vector<std::string> options_;
    std::vector<ValueEditor*> editors_;
    QString hint_;
    std::optional<Grab> grab_;
};

}  // namespace warpshop
