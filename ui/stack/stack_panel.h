#pragma once

#include <QScrollArea>
#include <vector>

#include "gpu/core/step.h"

class QVBoxLayout;

class QLabel;

namespace warpshop {

class Document;
class RenderWorker;
class StepCard;

/// A card for each step of the document, first to last.
class StackPanel : public QScrollArea {
    Q_OBJECT

public:
    StackPanel(Document& document, const RenderWorker& worker);

    void set_showing_variants(bool showing);
    QSize sizeHint() const override;

signals:
    void refused(const QString& cause);
    void code_wanted(const warpshop::FilterPointer& filter, const std::string& variant);
    /// For the selected step.
    void new_variant_wanted();

private:
    void show_steps();
    void show_selection();
    void reveal(StepCard* card);
    void arrange_cards();
    StepCard* make_card(int index);
    void order_tab_stops();
    /// The number of cards whose middle is above this height.
    int gap_at(int y) const;
    void mark_gap(int y);

    Document& document_;
    const RenderWorker& worker_;
    QVBoxLayout* column_;
    QWidget* empty_hint_;
    QLabel* precision_hint_;
    QWidget* gap_mark_;
    std::vector<StepCard*> cards_;
    const StepCard* selected_card_ = nullptr;
    bool shows_variants_ = true;
};

}  // namespace warpshop
